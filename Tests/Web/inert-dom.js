// Lets views be mounted under Node. Nothing is drawn.

const GLOBALS = [
  "document",
  "addEventListener",
  "matchMedia",
  "cancelAnimationFrame",
  "ResizeObserver",
  "Element",
  ...["", "Button", "Canvas", "Details", "Dialog", "Form", "Input", "Select"].map(
    (kind) => `HTML${kind}Element`,
  ),
];

const SPECIAL_PROPERTIES = {
  [Symbol.hasInstance]: () => true,
  [Symbol.toPrimitive]: () => "",
  [Symbol.iterator]: () => [inert, inert, inert].values(),
  clientHeight: 0,
};

/** It can be called, constructed, iterated and written to, and all its properties are itself. */
const inert = new Proxy(Object, {
  get: (_, name) => (Object.hasOwn(SPECIAL_PROPERTIES, name) ? SPECIAL_PROPERTIES[name] : inert),
  set: () => true,
  apply: () => inert,
  construct: () => inert,
});

export function installInertDom() {
  for (const name of GLOBALS) globalThis[name] = inert;
  globalThis.history = { state: null };
  globalThis.location = new URL("http://tutti.test/r/ROOM");
}
