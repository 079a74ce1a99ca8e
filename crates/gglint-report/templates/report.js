// Searches and filters the tables. The page reads well without it.
// Users' text only ever becomes a text node. index.rs describes the data.

const PAGE = 200;
const byId = (id) => document.getElementById(id);
const [search, impact, rule, list, more] = ["search", "impact", "rule", "list", "more"].map(byId);
const { shared, tables: rows } = JSON.parse(byId("index").textContent);

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

const label = (id) => id[0].toUpperCase() + id.slice(1).replace("-", " ");
const badge = (id, text = label(id)) => element("span", `badge ${id}`, text);

/** A table that the page holds in full. */
class FullTable {
  constructor(article) {
    this.article = article;
    this.impact = article.dataset.impact;
  }

  hasRule(name) {
    return this.article.dataset.rules.split(" ").includes(name);
  }

  names() {
    const names = this.article.querySelectorAll(".name, .route span");
    return Array.from(names, (name) => name.textContent);
  }

  show() {
    return this.article;
  }
}

/** A table from the compact data. It is unpacked only as far as a filter or the page needs. */
class IndexedTable {
  constructor(row, rank) {
    [this.schema, this.table, this.packedFindings, this.packedRoutes, this.isAccepted] = row;
    this.rank = rank;
    this.impact = shared[this.packedFindings[0]]?.[0] ?? "none";
  }

  findings() {
    const findings = [];
    for (let at = 0; at < this.packedFindings.length; at += 2) {
      const [impact, rule, summary, consequence, file, environment, remedyAt] = shared[this.packedFindings[at]];
      const place = `${file}:${this.packedFindings[at + 1]}`;
      const remedy = shared[remedyAt]?.split("\0").join(this.table);
      findings.push({ impact, rule, summary, consequence, place, environment, remedy });
    }
    return findings;
  }

  routes() {
    return this.packedRoutes.map((at) => {
      const [processes, target, operations, environment] = shared[at];
      const name = target && target[0] + (target[1] || this.table);
      return { processes, target: name, operations, environment };
    });
  }

  hasRule(name) {
    return this.findings().some((finding) => finding.rule === name);
  }

  names() {
    const onRoutes = this.routes().flatMap((route) => [...route.processes, route.target ?? ""]);
    return [shared[this.schema] + this.table, ...onRoutes];
  }

  show() {
    const [name] = this.names();
    const findings = this.findings();
    const heading = [element("span", "name", name)];
    if (findings.length > 0) {
      heading.unshift(element("span", "rank", String(this.rank)));
      heading.push(badge(this.impact));
    } else {
      heading.push(badge("none", this.isAccepted ? "Accepted" : "No finding"));
    }
    const sentences = new Set(findings.map((finding) => finding.consequence));
    return element(
      "article",
      this.impact,
      element("h3", "", ...heading),
      ...Array.from(sentences, (sentence) => element("p", "", sentence)),
      ...this.routes().map(showRoute),
      ...(findings.length > 0 ? [showFindings(findings)] : []),
    );
  }
}

function showRoute({ processes, target, operations, environment }) {
  return element(
    "p",
    "route",
    environment ? element("i", "", `${environment} `) : "",
    ...processes.flatMap((name) => [element("span", "", name), " → "]),
    target ? element("span", "", target) : element("em", "", "no target"),
    element("small", "", operations),
  );
}

function showRemedy(remedy) {
  if (remedy === undefined) {
    const command = element("code", "", "gglint report --table");
    return element("p", "note", "This file has no room for the remedy. Run ", command, " with the table's name.");
  }
  const pieces = remedy.split("`").map((piece, at) => (at % 2 ? element("code", "", piece) : piece));
  return remedy && element("p", "", element("b", "", "Remedy."), " ", ...pieces);
}

function showFindings(findings) {
  const items = findings.map(({ impact, rule, summary, place, environment, remedy }) => {
    const where = [badge(impact), " ", element("b", "", place), " ", element("span", "rule", rule)];
    const what = environment ? `${summary} [in ${environment}]` : summary;
    return element("li", impact, element("p", "where", ...where), element("p", "", what), showRemedy(remedy));
  });
  const summary = element("summary", "", "Lines to blame, and the remedy");
  return element("details", "", summary, element("ul", "faults", ...items));
}

const inFull = Array.from(list.children, (article) => new FullTable(article));
const tables = inFull.concat(rows.map((row, at) => new IndexedTable(row, inFull.length + at + 1)));
let matches = [];

function showMore() {
  const start = list.childElementCount;
  const articles = matches.slice(start, start + PAGE).map((table) => table.show());
  list.append(...articles);
  const [shown, all] = [list.childElementCount, matches.length].map((it) => it.toLocaleString("en"));
  const isFiltered = search.value.trim() || impact.value || rule.value;
  const which = isFiltered ? "that match" : "with open findings";
  byId("status").textContent = `Tables ${which}: ${all}.${shown === all ? "" : ` The first ${shown} are shown.`}`;
  more.hidden = shown === all;
  return articles[0];
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const [wantedImpact, wantedRule] = [impact.value, rule.value];
  matches = tables.filter((table) => {
    // A search also finds the tables that have no finding, so that their routes can be looked up.
    if (wantedImpact ? table.impact !== wantedImpact : table.impact === "none" && words.length === 0) {
      return false;
    }
    if (wantedRule && !table.hasRule(wantedRule)) return false;
    return words.every((word) => (table.text ??= table.names().join(" ").toLowerCase()).includes(word));
  });
  list.replaceChildren();
  showMore();
}

byId("filters").hidden = false;
byId("filters").addEventListener("input", filter);
more.addEventListener("click", () => {
  // The keyboard goes on from the first new table, and not from below them all.
  const first = showMore();
  first.tabIndex = -1;
  first.focus();
});
// A link to a table must find it, whatever the filters hide.
byId("first")?.addEventListener("click", (event) => {
  if (!event.target.closest("a")) return;
  search.value = impact.value = rule.value = "";
  filter();
});
// Not every browser lets a style sheet open the details for printing.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("details")) details.open = true;
});
filter();
