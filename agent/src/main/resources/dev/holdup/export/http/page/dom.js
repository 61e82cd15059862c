// Builds and updates the page. Strings only ever become text nodes, so no name can become markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? '' : value);
  }
  element.append(...nodes(children));
  return element;
}

/** Flattens lists and drops what a condition left out. */
function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== false && child !== undefined && child !== '')
    .map((child) => (child instanceof Node ? child : document.createTextNode(child)));
}

/** An element. The selector is a tag with optional classes, such as 'p.quiet'. */
export function html(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split('.');
  return fill(document.createElement(tag), { class: classes.join(' ') || false, ...attributes }, children);
}

export function svg(tag, attributes, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/** For each element made by `disclosure`, what gives its content. */
const contents = new WeakMap();

/**
 * A details element whose content is built only once it is open, since a large report has thousands
 * of frames that nobody looks at. Until then it holds the plain text, for the browser's search to find.
 */
export function disclosure(className, open, title, text, content) {
  const element = html(`details.${className}`, { open }, html('summary', {}, title), open ? content() : html('div', {}, text));
  contents.set(element, content);
  return element;
}

function unfold(element) {
  if (contents.has(element)) update(element, [element.firstChild.cloneNode(true), contents.get(element)()]);
}

document.addEventListener('toggle', ({ target }) => target.open && unfold(target), { capture: true });

/** A table in which the first cell of a row names it. A column is [title, class]. */
export function table(columns, rows) {
  const cell = (tag, content, i) => html(tag, { class: columns[i][1] }, content);
  return html('table', {},
    html('thead', {}, html('tr', {}, columns.map(([title], i) => cell('th', title, i)))),
    html('tbody', {}, rows.map(({ cells, ...attributes }) =>
      html('tr', attributes, cells.map((content, i) => cell('td', content, i))))));
}

/** Figures under their names. Each is [name, value, attributes], and is left out if it has no value. */
export function facts(all) {
  return html('dl.totals', {}, all.filter(([, value]) => value).map(([term, value, attributes = {}]) =>
    html('div', {}, html('dt', {}, term), html('dd', attributes, value))));
}

/**
 * Makes the parent show these children, changing only what differs, so that focus, selected text
 * and opened stacks survive each refresh. An element with a data-key keeps its identity as it moves.
 */
export function show(parent, ...children) {
  const focused = document.activeElement;
  update(parent, nodes(children));
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

function update(parent, wanted) {
  const spare = [...parent.childNodes];
  const kept = wanted.map((next) => {
    const at = spare.findIndex((old) => old.nodeName === next.nodeName && old.dataset?.key === next.dataset?.key);
    return at < 0 ? next : revise(spare.splice(at, 1)[0], next);
  });
  spare.forEach((old) => old.remove());
  kept.forEach((node, i) => {
    if (parent.childNodes[i] !== node) parent.insertBefore(node, parent.childNodes[i] ?? null);
  });
}

function revise(old, next) {
  if (old.isEqualNode(next)) return old;
  if (old.nodeType === Node.TEXT_NODE) {
    old.data = next.data;
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    if (name === 'open') continue; // That is the reader's to change.
    if (!next.hasAttribute(name)) old.removeAttribute(name);
    else if (old.getAttribute(name) !== next.getAttribute(name)) old.setAttribute(name, next.getAttribute(name));
  }
  if (contents.has(next)) contents.set(old, contents.get(next));
  else contents.delete(old);
  if (old.open && !next.open) unfold(next);
  update(old, [...next.childNodes]);
  return old;
}
