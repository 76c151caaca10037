import { DeviceStore } from "./net/device-store.js";
import { loadLanguage } from "./ui/language.js";

const server = new URL(".", location.href);
const store = new DeviceStore(server);
// The views translate their messages as they load, so the language comes first.
await loadLanguage(store);
const { mountHome } = await import("./ui/house/home.js");
mountHome(server, store);
