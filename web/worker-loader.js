import start from "./worker.js";

// A rejected promise would go unheard; a reported error reaches the page.
start().catch(reportError);
