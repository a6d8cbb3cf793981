// Validates protocol/asyncapi.json with the official parser.
import { readFile } from "node:fs/promises";
import { DiagnosticSeverity, Parser } from "@asyncapi/parser";

const file = process.argv[2] ?? new URL("../../protocol/asyncapi.json", import.meta.url);
const { document, diagnostics } = await new Parser().parse(await readFile(file, "utf8"));
const problems = diagnostics.filter(({ severity }) => severity <= DiagnosticSeverity.Warning);
for (const { path, message } of problems) {
  console.error(`${path.join(".")}: ${message}`);
}
if (!document || problems.length > 0) {
  process.exit(1);
}
console.log(`AsyncAPI ${document.version()} is valid: ${document.messages().length} messages.`);
