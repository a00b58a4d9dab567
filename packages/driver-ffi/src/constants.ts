/** Changes whenever a request or a result does. */
export const DRIVER_PROTOCOL = 1;

export const MAX_ELEMENTS = 1000;
export const MAX_IMAGE_SIDE = 1280;
export const MAX_LABEL_LENGTH = 200;
export const MAX_VALUE_LENGTH = 2000;

export const MODIFIERS = ['ctrl', 'alt', 'shift', 'cmd'] as const;

/** `delete` is the key that erases backwards. */
export const NAMED_KEYS = [
  ...['return', 'enter', 'tab', 'space', 'delete', 'forward_delete', 'escape'],
  ...['left', 'right', 'up', 'down', 'home', 'end', 'page_up', 'page_down'],
  ...Array.from({ length: 12 }, (_, index) => `f${index + 1}`),
];
