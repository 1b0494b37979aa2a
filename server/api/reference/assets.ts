/** The colours are the console's. */
export const STYLE = `
:root {
  color-scheme: light dark;
  font: 14px/1.5 system-ui, sans-serif;
  scroll-padding-top: 5rem;
  --canvas: light-dark(#f6f6f8, #0d0e11);
  --surface: light-dark(#fff, #141519);
  --line: light-dark(#e5e5ea, #282a32);
  --muted: light-dark(#5d606c, #a0a3b0);
  --accent: light-dark(#4649cf, #a2a6ff);
  --ok: light-dark(#13703e, #5ed394);
  --warn: light-dark(#8a5200, #f0b859);
  --danger: light-dark(#b8232f, #ff9199);
}
* { box-sizing: border-box; }
[hidden], p:empty { display: none !important; }
body { margin: 0; color: light-dark(#1a1b20, #ececf1); background: var(--canvas); overflow-wrap: anywhere; }
a { color: var(--accent); }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
code, pre, b, dt { font: .9rem/1.5 ui-monospace, SFMono-Regular, Menlo, Consolas, monospace; }
em { color: var(--warn); font-size: .85rem; font-style: normal; white-space: nowrap; }
h1 { margin: 0 auto 0 0; font-size: 1.1rem; }
h1 span, nav span { color: var(--muted); font-size: .85rem; font-weight: 400; }
h2 { margin: 2rem 0 .6rem; font-size: 1.15rem; }
h3 { margin: 1rem 0 .3rem; color: var(--muted); font-size: .85rem; }
p { margin: .5rem 0; }
dl { display: grid; grid-template-columns: 2.5rem 1fr; align-items: baseline; margin: 0; }
dd { margin: 0; }
pre { margin: 0; padding: .75rem; border-radius: .4rem; background: var(--canvas); white-space: pre-wrap; }
summary { cursor: pointer; }

header { display: flex; flex-wrap: wrap; align-items: center; gap: .6rem 1.25rem; padding: .75rem 1.25rem;
  border-bottom: 1px solid var(--line); background: var(--surface); }
input { order: 1; width: 100%; padding: .4rem .7rem; border: 1px solid var(--muted); border-radius: .4rem;
  background: none; color: inherit; font: inherit; font-size: 16px; }
nav { display: flex; padding: .5rem; overflow: auto; }
nav a { display: flex; justify-content: space-between; align-items: baseline; gap: .5rem; padding: .2rem .75rem;
  border-radius: .4rem; color: inherit; text-decoration: none; white-space: nowrap; }
nav a:hover { background: var(--line); }
main { min-width: 0; max-width: 84rem; padding: 0 1.25rem 4rem; }
.sides { display: grid; gap: 0 2.5rem; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }

.calls { border: 1px solid var(--line); border-radius: .5rem; background: var(--surface); overflow: clip; }
.call { margin-top: -1px; border-top: 1px solid var(--line); }
.call > summary { display: grid; align-items: baseline; gap: 0 1rem; padding: .55rem 1rem; color: var(--muted); list-style: none; }
.call > summary:hover, .call[open] > summary { background: color-mix(in srgb, var(--line) 35%, transparent); }
.call > .sides { padding: 0 1rem 1rem; }
.route { display: grid; grid-template-columns: 4.2rem 1fr; align-content: start; }
.route code { color: CanvasText; }
b { color: var(--warn); font-weight: 700; }
b.GET { color: var(--accent); }
b.POST { color: var(--ok); }
b.DELETE { color: var(--danger); }
.fields { margin: 0; padding: 0; list-style: none; }
.fields li { padding: .3rem 0; border-top: 1px solid var(--line); }
.fields li > code { margin-right: .3rem; font-weight: 700; }
.fields span, .fields p { margin: 0; color: var(--muted); }
.fields summary { width: fit-content; min-height: 24px; color: var(--accent); }
.fields .fields { margin-left: .25rem; padding-left: .9rem; border-left: 1px solid var(--line); }

@media (min-width: 60rem) {
  body { display: grid; grid-template-columns: 14rem 1fr; align-items: start; }
  header { position: sticky; top: 0; z-index: 1; grid-column: 1 / -1; height: 4rem; }
  input { order: 0; width: 22rem; font-size: inherit; }
  nav { position: sticky; top: 4rem; flex-direction: column; max-height: calc(100vh - 4rem); padding-top: 1.75rem; }
  .call > summary { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); }
}
`;

/** Finding and linking. Without it, the page still has every call. */
export const SCRIPT = `
const search = document.querySelector('input');

function narrow() {
  const words = search.value.toLowerCase().split(/\\s+/).filter(Boolean);
  let found = 0;
  for (const section of document.querySelectorAll('section')) {
    let shown = 0;
    for (const call of section.querySelectorAll('.call')) {
      const text = call.firstElementChild.textContent.toLowerCase();
      call.hidden = !words.every((word) => text.includes(word));
      if (!call.hidden) shown += 1;
    }
    const link = document.querySelector('nav a[href="#' + section.id + '"]');
    section.hidden = link.hidden = shown === 0;
    link.lastElementChild.textContent = shown;
    found += shown;
  }
  document.getElementById('basics').hidden = words.length > 0;
  const count = found === 0 ? 'No call matches. Try fewer words.' : found === 1 ? '1 call' : found + ' calls';
  document.querySelector('[role=status]').textContent = words.length > 0 ? count : '';
}

function openLinked() {
  const call = document.getElementById(location.hash.slice(1));
  if (call?.matches('.call')) call.open = true;
}

search.addEventListener('input', narrow);
addEventListener('hashchange', openLinked);
addEventListener('click', ({ target }) => {
  const call = target.closest('.call > summary')?.parentElement;
  if (call && !call.open) history.replaceState(null, '', '#' + call.id);
});
openLinked();
`;
