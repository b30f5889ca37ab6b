// Gives each figure on a settled page the place of another of its form. It shares no code with the rules.
// `forms` is a pattern with a group for each form, and `figures` are the brief's own, each with its form and pattern.
// With `all`, every figure moves. Otherwise the brief's trade places among themselves. Returns those that moved.
({ forms, figures, all, seed }) => {
  const pattern = new RegExp(forms, "g");
  const formOf = (match) => match.findIndex((group, index) => index > 0 && group);
  const ownFigure = (match) =>
    figures.find((figure) => figure.form === formOf(match) && new RegExp(figure.pattern, "iu").test(match[0]));
  const nameOf = (match) => ownFigure(match)?.name ?? match[0];

  const slots = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const parent = walker.currentNode.parentElement;
    if ((parent.closest("select") ?? parent).checkVisibility()) slots.push([walker.currentNode, "data"]);
  }
  // A field spells its figure its own way: 465 for $465, 21:30 for 9:30 pm, 2027-06-07 for 7 June.
  const fields = new Map();
  for (const input of document.querySelectorAll("input")) {
    if (!input.checkVisibility() || !["text", "number", "date", "time"].includes(input.type)) continue;
    const isBare = input.type !== "text" || /^[\d,.]+$/.test(input.value);
    const fitting = { time: [3], date: [4] }[input.type] ?? [1, 2, 5];
    const own = figures.find(({ form, pattern }) => fitting.includes(form) && new RegExp(pattern, "iu").test(input.value));
    if (isBare && own) fields.set(input, own);
    else if (input.type === "text") slots.push([input, "value"]);
  }
  function spelledFor(input, figure) {
    if (input.type === "date") return new Date(`${figure.replace(/,? \d{4}/, "")} 2027 UTC`).toJSON()?.slice(0, 10);
    if (input.type !== "time") return figure.replace(/[^\d.]/g, "");
    const [, hour, minute = "00", half] = figure.match(/(\d+)(?::(\d+))? ?([ap])?/i);
    return `${String(half ? (hour % 12) + 12 * /p/i.test(half) : hour).padStart(2, "0")}:${minute}`;
  }

  const pools = new Map([1, 2, 3, 4, 5].map((form) => [form, new Map()]));
  for (const { form, name } of fields.values()) pools.get(form).set(name, name);
  for (const [node, property] of slots) {
    for (const match of node[property].matchAll(pattern)) {
      if (!all && !ownFigure(match)) continue;
      pools.get(formOf(match)).set(nameOf(match), match[0]);
    }
  }

  const random = () => (seed = (seed * 16807) % 2147483647);
  const replacements = new Map();
  for (const pool of pools.values()) {
    if (pool.size < 2) continue;
    const order = [...pool].map((entry) => [random(), ...entry]).sort((a, b) => a[0] - b[0]);
    order.forEach(([, name], index) => replacements.set(name, order[(index + 1) % order.length][2]));
  }
  for (const [node, property] of slots) {
    node[property] = node[property].replace(pattern, (...match) => replacements.get(nameOf(match)) ?? match[0]);
  }
  for (const [input, { name }] of fields) {
    if (replacements.has(name)) input.value = spelledFor(input, replacements.get(name));
  }
  return figures.map((figure) => figure.name).filter((name) => replacements.has(name));
}
