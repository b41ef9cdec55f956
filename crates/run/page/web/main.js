// The server's page: a player's seat, or at `#console` the console.

import { openConsole } from "./console.js";
import { openSeat } from "./seat.js";

addEventListener("hashchange", () => location.reload());
if (location.hash === "#console") openConsole();
else openSeat();
