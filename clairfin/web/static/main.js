import { startAsking } from "./ask.js";
import { startBrief } from "./brief.js";
import { startChanges } from "./changes.js";
import { noticed } from "./dom.js";
import { startGrid } from "./grid.js";
import { startHistory } from "./history.js";
import { refreshLibrary, startLibrary } from "./library.js";
import { startSearch } from "./search.js";
import { startStatements } from "./statements.js";
import { openAddress, startTasks } from "./tasks.js";
import { startUploads } from "./uploads.js";
import { startVerify } from "./verify.js";

startTasks();
startLibrary();
startUploads();
startAsking();
startSearch();
startVerify();
startGrid();
startStatements();
startChanges();
startBrief();
startHistory();
await noticed(refreshLibrary)();
await openAddress();
// Another tab may have changed the library.
addEventListener("focus", noticed(refreshLibrary));
