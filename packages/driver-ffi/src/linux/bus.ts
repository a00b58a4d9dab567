// Calls on the accessibility bus, or straight to an app where it offers that, which spares the bus's copy of each.
import { Variant } from 'dbus-native';
import { type Address, Connection, DAEMON, DBusError } from './dbus.ts';
import type { Display } from './display.ts';

export type { Address };

const GONE = /UnknownObject|UnknownMethod|ServiceUnknown|NameHasNoOwner|UnknownInterface|Disconnected/;
const PROPERTIES = 'org.freedesktop.DBus.Properties';

const ROOT_PATH = '/org/a11y/atspi/accessible/root';
export const REGISTRY: Address = ['org.a11y.atspi.Registry', ROOT_PATH];

export const isGone = (error: unknown): boolean => error instanceof DBusError && GONE.test(error.dbusName);

export class Bus {
  readonly #shared: Connection;
  readonly #direct = new Map<string, Connection | undefined>();
  readonly #pids = new Map<string, Promise<number>>();

  constructor(address: string, callMs?: number) {
    this.#shared = new Connection(address, { callMs });
  }

  /** Undefined on a desktop that has none. The display's comes first: over SSH, the session bus may be another's. */
  static async find(display: Display): Promise<Bus | undefined> {
    const { AT_SPI_BUS_ADDRESS, DBUS_SESSION_BUS_ADDRESS: session } = process.env;
    const address =
      AT_SPI_BUS_ADDRESS ||
      (await display.bytes(display.root, 'AT_SPI_BUS')).toString() ||
      (session && (await Bus.addressFrom(session).catch(() => '')));
    return address ? new Bus(address) : undefined;
  }

  static async addressFrom(sessionAddress: string, callMs?: number): Promise<string> {
    const session = new Connection(sessionAddress, { callMs });
    const launcher: Address = ['org.a11y.Bus', '/org/a11y/bus'];
    return session.call<string>(launcher, 'org.a11y.Bus.GetAddress').finally(() => session.close());
  }

  /** Later calls to this app go straight to it, if they can. */
  async goDirect([name]: Address): Promise<void> {
    if (!this.#direct.has(name)) this.#direct.set(name, await this.#connectTo(name));
  }

  /** `method` is such as `Component.GetExtents`. */
  call<T>(address: Address, method: string, signature?: string, ...body: unknown[]): Promise<T> {
    return this.#wayTo(address).call(address, `org.a11y.atspi.${method}`, signature, body);
  }

  /** On a connection of its own, if the app offers one. */
  async callApart<T>(address: Address, method: string, signature: string, ...body: unknown[]): Promise<T> {
    const own = await this.#connectTo(address[0]);
    return (own ?? this.#shared)
      .call<T>(address, `org.a11y.atspi.${method}`, signature, body)
      .finally(() => own?.close());
  }

  get<T>(address: Address, group: string, name: string): Promise<T> {
    return this.#wayTo(address).call(address, `${PROPERTIES}.Get`, 'ss', [`org.a11y.atspi.${group}`, name]);
  }

  setNumber(address: Address, group: string, name: string, value: number): Promise<void> {
    const body = [`org.a11y.atspi.${group}`, name, new Variant('d', value)];
    return this.#wayTo(address).call(address, `${PROPERTIES}.Set`, 'ssv', body);
  }

  pidOf(name: string): Promise<number> {
    const pid =
      this.#pids.get(name) ??
      this.#shared
        .call<number>(DAEMON, 'org.freedesktop.DBus.GetConnectionUnixProcessID', 's', [name])
        .catch(() => -1);
    this.#pids.set(name, pid);
    return pid;
  }

  #wayTo([name]: Address): Connection {
    const direct = this.#direct.get(name);
    return direct && !direct.isClosed ? direct : this.#shared;
  }

  async #connectTo(name: string): Promise<Connection | undefined> {
    const root: Address = [name, ROOT_PATH];
    let peer: Connection | undefined;
    try {
      const address = await this.call<string>(root, 'Application.GetApplicationBusAddress');
      peer = new Connection(address, { isPeer: true });
      // A sandboxed app names a socket that is not to be found from here.
      await peer.call(root, 'org.a11y.atspi.Accessible.GetRole');
      return peer;
    } catch {
      peer?.close();
      return undefined;
    }
  }
}
