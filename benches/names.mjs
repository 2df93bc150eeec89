// Queries made from the rare code names of an archive, as engineers paste them.

import { random } from "../tests/support/archive.js";

const EACH = 20;
/** A name is rare if at most this many changes have it. */
const RARE = 3;

const HUMP = /(?<=[a-z])(?=[A-Z])/;
const PACKAGES = ["com.example.billing.", "Acme\\Support\\", "acme::detail::", "example.core.utils."];

/** What runtimes print. The paths are invented. */
const TRACEBACKS = [
  (name) => `Traceback (most recent call last):
  File "/usr/lib/python3.12/site-packages/billing/cli.py", line 88, in main
    return handle_request(args.config, timeout=30)
  File "/srv/app/worker.py", line 12, in <module>
    result = self.session.send(request, **kwargs)
${name}: the operation failed for item 4711`,
  (name) => `Exception in thread "main" com.example.billing.${name}: could not read the value at index 200
	at com.example.billing.InvoiceReader.readNext(InvoiceReader.java:212)
	at java.base/java.util.ArrayList.forEach(ArrayList.java:1511)
	at java.base/java.lang.Thread.run(Thread.java:833)`,
  (name) => `PHP Fatal error: Uncaught Acme\\Billing\\${name}: request failed in /var/www/src/Invoice.php:113
Stack trace:
#0 /var/www/src/Worker.php(69): Acme\\Billing\\Invoice->send()
#1 /var/www/index.php(12): Acme\\Billing\\Worker->run()
#2 {main}`,
  (name) => `Uncaught ${name}: something went wrong at "index.js", line 1`,
  // Names that the archive has, as the frames of a real traceback are.
  (name, others) => `${name}: the call failed ${others.map((it) => `at app.${it}.run(${it}.java:42)`).join("\n")}`,
];

/** By kind. `urls` are the pages of the releases that have the name. */
export function drawNames(releases) {
  const { below } = random(2);
  const changes = releases.flatMap(({ url, changes }) => changes.map(({ text }) => ({ url, text })));
  const draw = (shape, write) => {
    const having = new Map();
    for (const change of changes) {
      for (const name of new Set(change.text.match(shape))) {
        if (!having.has(name)) having.set(name, []);
        having.get(name).push(change);
      }
    }
    const rare = [...having].filter(([, lines]) => new Set(lines.map((it) => it.text)).size <= RARE);
    return Array.from({ length: Math.min(EACH, rare.length) }, (_, at) => {
      const [[name, lines]] = rare.splice(below(rare.length), 1);
      return { name, text: write(name, at), urls: lines.map((it) => it.url) };
    });
  };
  const className = /\b(?:[A-Z][a-z]+){2,}\b/g;
  const frames = () =>
    draw(className, String)
      .map((it) => it.name)
      .filter((it) => !/Error|Exception/.test(it))
      .slice(0, 8);
  return {
    "the last two words of a camelCase name": draw(/\b[A-Za-z][a-z]+(?:[A-Z][a-z]+){2,}\b/g, (name) =>
      name.split(HUMP).slice(-2).join(""),
    ),
    "a class name, qualified with a package": draw(className, (name, at) => PACKAGES[at % PACKAGES.length] + name),
    "a flag with a value": draw(/(?<![\w-])--[a-z]+(?:-[a-z]+)+(?![\w-])/g, (name) => `${name}=true`),
    "a flag of one word": draw(/(?<![\w-])--[a-z]{3,}(?![\w-])/g, (name) => name),
    "an exception's name inside a traceback": draw(/\b[A-Z][A-Za-z]+(?:Error|Exception)\b/g, (name, at) =>
      TRACEBACKS[at % TRACEBACKS.length](name, frames()).replaceAll("\n", " "),
    ),
  };
}
