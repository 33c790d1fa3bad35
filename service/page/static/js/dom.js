// Describes the page as plain objects and brings the document in line with them. Elements are kept
// where they can be, so focus, typing and animations survive a redraw. Text is only ever set as text.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/**
 * An element, as in h("p.note", { id: "x" }, "text"). Children may be nested lists, and false or
 * null for nothing. Besides attributes and on… handlers, `props` takes `key` (an element is reused
 * only for the same key), `style` (an object) and `mount` (called once it is in the document).
 */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const first = children[0];
  const props = first?.constructor === Object && !first.tag ? { ...children.shift() } : {};
  props.class = [...classes, props.class].filter(Boolean).join(" ") || null;
  return { tag, props, children };
}

/** The words of an element as they were described, whatever a browser's translation has made of them. */
export const wordsOf = (node) => node.drawn?.map(wordsOf).join("") ?? node.described;

/**
 * Makes the children of `parent` match the descriptions.
 * A browser's translation changes texts, or puts elements of its own in their place. So the nodes that were
 * `drawn` are remembered, and what the translation made of them stays for just as long as they are wanted.
 */
export function render(parent, ...children) {
  const before = parent.drawn ?? [];
  const spare = [...before];
  const wanted = children.flat(Infinity).filter((child) => child || child === 0);
  const nodes = wanted.map((child) => {
    const at = spare.findIndex((node) => fits(node.described, child));
    return at < 0 ? create(parent, child) : spare.splice(at, 1)[0];
  });
  parent.drawn = nodes;
  if (spare.length || nodes.some((node, at) => node !== before[at])) {
    for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
    nodes.forEach((node, at) => {
      if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    });
  }
  nodes.forEach((node, at) => wanted[at].tag && patch(node, wanted[at]));
}

function fits(old, child) {
  if (!child.tag) return old === child;
  const kind = (described) => described.props.class?.split(" ")[0];
  return old.tag === child.tag && old.props.key === child.props.key && kind(old) === kind(child);
}

function create(parent, child) {
  if (!child.tag) return Object.assign(document.createTextNode(child), { described: child });
  const isDrawing = child.tag === "svg" || parent.namespaceURI === SVG;
  const element = isDrawing ? document.createElementNS(SVG, child.tag) : document.createElement(child.tag);
  if (child.props.mount) queueMicrotask(() => child.props.mount(element));
  return element;
}

function patch(node, child) {
  const old = node.described?.props ?? {};
  node.described = child;
  for (const name of Object.keys({ ...old, ...child.props })) {
    if (PROPERTIES.has(name) || old[name] !== child.props[name]) set(node, name, child.props[name]);
  }
  render(node, child.children);
}

function set(element, name, value) {
  if (name === "key" || name === "mount") return;
  if (name === "style") {
    for (const [property, setting] of Object.entries(value ?? {}))
      element.style.setProperty(property, setting);
  } else if (name.startsWith("on")) {
    // A handler that happened to return false would cancel the event, and with it a link or a checkbox.
    element[name] = value ? (event) => void value(event) : null;
  } else if (PROPERTIES.has(name)) {
    if (element[name] !== value) element[name] = value ?? null;
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value);
  }
}
