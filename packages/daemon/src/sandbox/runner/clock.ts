/** In milliseconds. `performance.now()` would load a dozen of Node's modules at each runner's start. */
export const now = (): number => process.uptime() * 1000;
