// Keyboard layouts, as the characters of key codes 0 to 50. A dot in the middle stands for a key with none.
const US = {
  plain: "asdfhgzxcv§bqweryt123465=97-80]ou[ip·lj'k;\\,/nm.· `",
  shift: 'ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP·LJ"K:|<?NM>· ~',
};
const RUSSIAN = {
  plain: 'фывапрячсм>ийцукне123465=97-80ъщгхшз·доэлжёб/тью· ]',
  shift: 'ФЫВАПРЯЧСМ<ИЙЦУКНЕ!"№%,:+(._;)ЪЩГХШЗ·ДОЭЛЖЁБ?ТЬЮ· [',
};

/** Under Command a layout ignores Shift. With `command`, it also changes. */
const LAYOUTS = {
  US,
  AZERTY: {
    plain: 'qsdfhgwxcv@bazeryt&é"\'§(-çè)!à$ou^ip·ljùkm`;=n,:· <',
    shift: 'QSDFHGWXCV#BAZERYT123465_97°80*OU¨IP·LJ%KM£.+N?/· >',
  },
  Russian: RUSSIAN,
  'Russian, Latin under Command': { ...RUSSIAN, command: US.plain },
  'Dvorak-QWERTY-Command': {
    plain: "aoeudi;qjk§x',.pfy123465]97[80=rg/cl·nh-ts\\wzbmv· `",
    shift: 'AOEUDI:QJK±X"<>PFY!@#$^%}(&{*)+RG?CL·NH_TS|WZBMV· ~',
    command: US.plain,
  },
};

/** `state` is as `UCKeyTranslate` takes it. */
export function keyRow(name, state) {
  const { plain, shift, command = plain } = LAYOUTS[name];
  return state & 1 ? command : state & 8 ? '' : state & 2 ? shift : plain;
}

export const NAMED = {
  36: 'return',
  48: 'tab',
  51: 'delete',
  53: 'escape',
  124: 'right',
  125: 'down',
  96: 'f5',
  76: 'enter',
  115: 'home',
};
