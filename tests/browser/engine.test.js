// The search script gives the answers that tantivy gives.

import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { numbers } from "../../themes/default/assets/shards.js";
import { stem } from "../../themes/default/assets/stemmer.js";
import { words } from "../../themes/default/assets/tokens.js";
import { inventArchive } from "../support/archive.js";
import { launch, open } from "../support/browser.js";
import { host } from "../support/host.js";
import { compareEngines, inventQueries } from "../support/oracle.js";
import { repository, Site } from "../support/site.js";

const browser = await launch();
after(() => browser.close());

const ODD =
  `C++|(C#)|.NET,|...net|oauht2 s309x|s390x oauth2|ＦＥＲＲＹ－４１２|FERRY_412|FERRY – 412|"FERRY-412 x"|@ada zebra|#157 volume
  |BZ#157|Bug: 157|1749581 – Title|TILL-7 volume|-volume|stream:2.3|component:none volume|\u200bFERRY-412|###|@`.split(
    "|",
  );

const NAMES = `- \`MaxVoucherValue\` and \`voucher_value\`\n- The voucher value\n- \`--till\` and \`-Wsign-compare\`
- \`--till-dir\` with -race\n- \`@Refund\` of the till\n- \`Acme\\PaperJamException\` on GitHub`;
const CODE =
  `VoucherValue|VoucherVal|voucher_value|vouchervalue|MaxVouchrValue|--till|--till=3|till -race|-race|-race -till
  |till -Wsign-compare=1|till -"Wsign-compare"|till -till-dir|@Refund|@Refund till|a.b.PaperJamException(C.java:1)|github|GitHub
  |"a.b.refund"|CVE 2023-44487|issue 412|pr 157 volume|ferry #157|ferry 412|FERRY412|ferry 99|1 2 3 4 5 6 7 8 9 in MaxVoucherValue --till a.PaperJamException: x.VoucherValue:|FERRY 2|FERRY-2|$|-""|_till|a=|=till|_`.split(
    "|",
  );

test("it passes the token vectors that the indexer passes", () => {
  const vectors = JSON.parse(fs.readFileSync(`${repository}/tests/fixtures/tokens.json`));
  const joins = ["", "^", "-", "_", "·", "/", "--", "@"];
  const shown = ({ text, parts, join }) => joins[join] + [text, ...parts].map(stem).join("|");
  for (const [text, stems] of Object.entries(vectors)) assert.equal(words(text).map(shown).join(" "), stems);
});

test("it decodes the numbers that the exporter encodes", () => {
  const vectors = JSON.parse(fs.readFileSync(`${repository}/tests/fixtures/numbers.json`));
  for (const [encoded, expected] of Object.entries(vectors)) assert.deepEqual(numbers(encoded), expected);
});

test("hundreds of queries get the same matches and the same first ten", async (t) => {
  const site = new Site(inventArchive({ streams: 3, patches: 6, changes: 250, components: 6 }));
  site.write("content/typos/1.0.0.md", "- contoller typed wrong\n- C++ and C#\n- .NET on s390x with oauth2");
  site.write("content/names/1.0.0.md", NAMES);
  await site.copy(`${repository}/content`, "content").build();
  const queries = [
    ...inventQueries(await site.releases(), 500),
    "contoller status",
    "contoller wrong",
    ...ODD,
    ...CODE,
  ];
  const page = await open(browser, t, (await host(site.output)).url);
  assert.ok((await compareEngines(site, page, queries)) > 200);
});

test("the hash of an image leads both to its line", async (t) => {
  const [commit, digest] = ["1f2e3d4c".repeat(5), "a0b1c2d3".repeat(8)];
  const image = `[cart](https://github.com/acme/cart) git [1f2e3d4c](https://github.com/acme/cart/commit/${commit})`;
  const note = `# 1.0.1\n\nCreated: 2024-01-02 03:04:05 +0000 UTC\n\n## Changes from 1.0.0\n\n### Rebuilt images without code change\n\n* ${image} \`sha256:${digest}\`\n`;
  const site = await new Site({ "content/shop/1.0.1.md": note }).build();
  const page = await open(browser, t, (await host(site.output)).url);
  const queries = [commit, commit.slice(0, 8), digest, `sha256:${digest}`];
  assert.equal(await compareEngines(site, page, [...queries, "1f2e3d4d"]), queries.length);
  const { results } = JSON.parse(await site.run("search", "--json", digest));
  assert.equal(results[0].url, "releases/shop/1.0.1/#image-cart");
});
