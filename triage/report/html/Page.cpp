//===- Page.cpp - The report's markup, style and script -------------------===//

#include "triage/report/html/Page.h"

#include "triage/repro/Template.h"

namespace passfuzz {

// clang-format off
constexpr StringLiteral markup = R"html(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>passfuzz: {{headline}}</title>
<style>{{{style}}}</style>
</head>
<body>
<h1>passfuzz: {{headline}}</h1>
<ul class="folders">
{{#folders}}
<li>{{#colour}}<i class="{{.}}"></i>{{/colour}}<code>{{path}}</code> {{summary}}</li>
{{/folders}}
</ul>
{{#hasCampaign}}
<dl class="totals">
{{#totals}}
<div><dt>{{label}}</dt><dd>{{value}}</dd></div>
{{/totals}}
</dl>
{{/hasCampaign}}

<h2>Findings</h2>
{{^hasFindings}}
<p>{{whyNone}}</p>
{{/hasFindings}}
{{#hasFindings}}
<p class="note">{{standings}}.</p>
<input id="filter" type="search" placeholder="Filter by pass, op, verdict or reason"
       aria-label="Filter the findings" hidden>
<div class="scroll"><table id="findings" class="sortable">
<thead><tr><th>Finding</th><th>Verdict</th><th class="wide">Pass</th>
<th class="wide" title="jit: stock tools show it; reference: only the interpreter does">Evidence</th>
<th class="n">Ops</th><th class="n">Hits</th><th class="n wide">First seen</th></tr></thead>
<tbody>
{{{findingRows}}}</tbody>
</table></div>
{{/hasFindings}}
{{#hasKnown}}
<p class="note">Left out as known:{{#known}} <span><code>{{id}}</code> ({{hits}})</span>{{/known}}</p>
{{/hasKnown}}

{{#hasCampaign}}
<h2>Over time</h2>
<div class="charts">
{{#charts}}
<figure><figcaption>{{label}}</figcaption>{{{svg}}}</figure>
{{/charts}}
</div>
{{/hasCampaign}}

{{#hasFindings}}
<h2>Reproducers</h2>
{{{reproducers}}}
{{/hasFindings}}

{{#tables}}
<h2>{{label}}</h2>
<p class="note">{{note}}</p>
<div class="scroll"><table class="sortable">
<thead><tr><th>{{subject}}</th>{{#columns}}<th class="n">{{.}}</th>{{/columns}}</tr></thead>
<tbody>
{{#rows}}
<tr><td class="name">{{name}}</td>{{#numbers}}<td class="n" data-key="{{key}}">{{text}}</td>{{/numbers}}</tr>
{{/rows}}
</tbody>
</table></div>
{{/tables}}

{{#hasPatterns}}
<h2>Patterns</h2>
<p class="note">{{patternCounts}}. The counts are of cases.</p>
{{#patternPasses}}
<details class="finding">
<summary>{{name}} <span class="note">{{line}}</span></summary>
{{#hasRows}}
<div class="scroll"><table class="sortable">
<thead><tr><th>Pattern</th><th>Root</th><th class="n">Tried</th><th class="n">Fired</th><th class="wide">Example</th></tr></thead>
<tbody>
{{#rows}}
<tr><td class="title">{{pattern}}</td><td>{{root}}</td>{{#numbers}}<td class="n" data-key="{{key}}">{{text}}</td>{{/numbers}}<td class="wide">{{example}}</td></tr>
{{/rows}}
</tbody>
</table></div>
{{/hasRows}}
</details>
{{/patternPasses}}
{{/hasPatterns}}
<script>{{{script}}}</script>
</body>
</html>
)html";

constexpr StringLiteral rowMarkup = R"html(<tr><td class="title"><a href="#{{anchor}}">{{title}}</a>{{#marks}} <span class="mark">{{.}}</span>{{/marks}}</td>
<td><span class="verdict {{verdict}}">{{verdict}}</span></td><td class="wide">{{pass}}</td><td class="wide">{{evidence}}</td>
{{#numbers}}<td class="n" data-key="{{key}}">{{text}}</td>{{/numbers}}
{{#seen}}<td class="n wide" data-key="{{key}}">{{text}}</td>{{/seen}}</tr>
)html";

constexpr StringLiteral reproducerMarkup = R"html(<details class="finding" id="{{anchor}}"{{#unfolded}} open{{/unfolded}}>
<summary><span class="verdict {{verdict}}">{{verdict}}</span> {{title}}</summary>
<p class="reason">{{reason}}</p>
{{#tags}}
<p class="tag">May be disputed: {{.}}</p>
{{/tags}}
<dl class="facts">
{{#facts}}
<dt>{{label}}</dt><dd>{{value}}</dd>
{{/facts}}
</dl>
{{#diff}}
<table class="diff">
<thead><tr><th>Before {{pass}}</th><th>After</th></tr></thead>
<tbody>
{{#rows}}
<tr class="{{kind}}">{{#cells}}<td class="{{side}}">{{text}}</td>{{/cells}}</tr>
{{/rows}}
</tbody>
</table>
<p class="note">Strong colour marks a changed line, faint colour one that differs only in the names of values.</p>
{{/diff}}
{{#listings}}
<h3>{{label}}</h3>
<pre>{{value}}</pre>
{{/listings}}
{{#clipped}}
<p class="note">Only the first lines are shown: finding.json has them all.</p>
{{/clipped}}
</details>
)html";

constexpr StringLiteral style = R"css(
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --ink: #1c2128; --faint: #59636e; --rule: #d5dae0;
  --blue: #0b5cc4; --red: #b91c2c; --amber: #8a5a00; --green: #1a7f37; --violet: #7a3fc9;
  --removed: 235 60 70; --added: 35 170 80;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #11151b; --panel: #1a2029; --ink: #e3e8ee; --faint: #9aa5b1; --rule: #343d49;
    --blue: #6cb0ff; --red: #ff8a8f; --amber: #e8b84e; --green: #5fcf80; --violet: #c49bff;
  }
}
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body {
  max-width: 80rem; margin: 0 auto; padding: 1rem clamp(.6rem, 3vw, 2rem) 4rem;
  background: var(--page); color: var(--ink); font: 15px/1.45 system-ui, sans-serif;
}
h1 { font-size: 1.6rem; margin-bottom: .4rem; }
h2 { font-size: 1.2rem; margin: 2rem 0 .6rem; }
h3 { font-size: .9rem; margin: 1rem 0 .3rem; }
a { color: var(--blue); text-decoration: none; }
a:hover { text-decoration: underline; }
code, pre, .diff td, .facts dd, .reason { font: 12.5px/1.5 ui-monospace, monospace; }
p, li, dd, summary, pre, .title, .diff th, .diff td { overflow-wrap: anywhere; }
pre, .diff td, .reason { white-space: pre-wrap; }
pre { margin: 0; padding: .5rem; background: var(--panel); }
dt, .note, .folders, .mark { color: var(--faint); }
.note { font-size: .85rem; margin: .4rem 0; }
.folders { max-height: 9.5rem; overflow: auto; list-style: none; margin: 0; padding: 0; }
.folders code { color: var(--ink); }
.folders i { display: inline-block; width: 1rem; margin-right: .4rem; vertical-align: middle; border-top: 3px solid; }
.totals { display: grid; grid-template-columns: repeat(auto-fit, minmax(8.5rem, 1fr)); gap: .5rem; }
.totals div { padding: .5rem .75rem; border-radius: 6px; background: var(--panel); }
.totals dt { font-size: .8rem; }
.totals dd { margin: 0; font-size: 1.2rem; font-weight: 600; }
#filter {
  width: min(100%, 26rem); margin-bottom: .6rem; padding: .35rem .6rem; font: inherit;
  border: 1px solid var(--rule); border-radius: 6px; background: none; color: inherit;
}
table { width: 100%; border-collapse: collapse; }
th { text-align: left; font-size: .85rem; }
.scroll { max-height: 36rem; overflow: auto; border: 1px solid var(--rule); border-radius: 6px; }
.sortable th { position: sticky; top: 0; background: var(--panel); white-space: nowrap; }
.sortable th, .sortable td { padding: .35rem .6rem; vertical-align: baseline; }
.sortable tbody tr { border-top: 1px solid var(--rule); }
.sortable tbody tr:hover { background: var(--panel); }
.sortable button { padding: 0; border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
[aria-sort=ascending] button::after { content: " \25B4"; }
[aria-sort=descending] button::after { content: " \25BE"; }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.title { min-width: 8rem; }
.verdict, .mark {
  padding: 0 .45em; border: 1px solid; border-radius: 1em; font-size: .78rem; white-space: nowrap;
}
.verdict { color: var(--amber); }
.miscompile, .lowering { color: var(--red); }
.crash { color: var(--violet); }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 19rem), 1fr)); gap: 1rem; }
figure { margin: 0; max-width: 28rem; }
figcaption { font-size: .85rem; font-weight: 600; }
svg text { fill: var(--faint); font-size: 12px; }
svg .x { text-anchor: middle; }
svg .y { text-anchor: end; dominant-baseline: middle; }
.grid { stroke: var(--rule); }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.line0 { color: var(--blue); }
.line1 { color: var(--amber); }
.line2 { color: var(--green); }
.line3 { color: var(--violet); }
.line4 { color: var(--red); }
.line5 { color: var(--faint); }
.finding { margin-bottom: .4rem; padding: .4rem .7rem; border: 1px solid var(--rule); border-radius: 6px; }
.finding:target { border-color: var(--blue); }
summary { cursor: pointer; }
[open] > summary { font-weight: 600; }
.reason { font-weight: 600; }
.tag { padding-left: .6rem; border-left: 3px solid var(--amber); }
.facts { display: grid; grid-template-columns: max-content 1fr; gap: 0 .8rem; align-items: baseline; }
.facts dt { font-size: .85rem; }
.facts dd { margin: 0; }
.diff { table-layout: fixed; background: var(--panel); }
.diff th { padding: .3rem .5rem; border-bottom: 1px solid var(--rule); }
.diff td { position: relative; padding: 0 .4rem 0 2.6rem; text-indent: -1.4rem; vertical-align: top; }
.diff td + td, .diff th + th { border-left: 1px solid var(--rule); }
.diff .before { --tint: var(--removed); --sign: "\2212"; }
.diff .after { --tint: var(--added); --sign: "+"; }
.changed :is(.before, .after) { background: rgb(var(--tint) / .22); }
.renamed :is(.before, .after) { background: rgb(var(--tint) / .07); }
.changed :is(.before, .after)::before { content: var(--sign); position: absolute; left: .3rem; text-indent: 0; }
@media (max-width: 46rem) {
  .wide { display: none; }
  .sortable { font-size: .85rem; }
  .sortable th, .sortable td { padding: .3rem; }
  .finding { padding: .4rem; }
  .diff td { padding-left: 1.4rem; text-indent: -.5rem; font-size: 11px; }
}
)css";

// The page can be read without this; it adds sorting and filtering.
constexpr StringLiteral script = R"js(
for (const table of document.querySelectorAll(".sortable")) {
  const heads = [...table.tHead.rows[0].cells], body = table.tBodies[0];
  heads.forEach((head, column) => {
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    head.onclick = () => {
      const numeric = head.classList.contains("n");
      const descending = head.ariaSort ? head.ariaSort == "ascending" : numeric;
      heads.forEach(other => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", descending ? "descending" : "ascending");
      const compare = (a, b) => numeric ? a.dataset.key - b.dataset.key
                                        : a.textContent.localeCompare(b.textContent);
      body.append(...[...body.rows].sort(
          (a, b) => compare(a.cells[column], b.cells[column]) * (descending ? -1 : 1)));
    };
  });
}

const reproducerAt = hash => document.getElementById(hash.slice(1));
const filter = document.getElementById("filter");
if (filter) {
  const links = document.querySelectorAll("#findings a");
  filter.hidden = links.length < 8;
  filter.oninput = () => {
    const words = filter.value.toLowerCase().split(/\s+/);
    for (const link of links) {
      const row = link.closest("tr"), reproducer = reproducerAt(link.hash);
      const parts = [row, ...reproducer.querySelectorAll(".reason, .diff tbody, pre")];
      const text = parts.map(part => part.textContent).join().toLowerCase();
      row.hidden = reproducer.hidden = !words.every(word => text.includes(word));
    }
  };
  for (const link of links)
    link.onclick = () => { reproducerAt(link.hash).open = true; };
  if (location.hash)
    reproducerAt(location.hash)?.setAttribute("open", "");
}
)js";
// clang-format on

void Page::addFinding(llvm::json::Object view) {
  rows += render(rowMarkup, view);
  reproducers += render(reproducerMarkup, std::move(view));
}

std::string Page::finish(llvm::json::Object view) && {
  view["findingRows"] = StringRef(rows);
  view["reproducers"] = StringRef(reproducers);
  view["style"] = style;
  view["script"] = script;
  return render(markup, std::move(view));
}

} // namespace passfuzz
