import { withBrowser } from "./support.js";
import { tasks } from "./tasks.js";

tasks(withBrowser("firefox"));
