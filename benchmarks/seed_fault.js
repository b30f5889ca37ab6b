// Breaks one thing on a settled page, and says in how many places. It shares no code with the rules.
({ kind, patterns }) => {
  const pattern = new RegExp(patterns.join("|"), "giu");
  const all = (selector) => [...document.querySelectorAll(selector)];

  function removeControls() {
    const nameOf = (control) =>
      [
        control.innerText,
        control.type === "search" ? "search" : control.type === "file" ? "upload" : "",
        ...["aria-label", "title", "placeholder", "value"].map((name) => control.getAttribute(name)),
        ...[...(control.labels ?? [])].map((label) => label.textContent),
        control.closest("fieldset")?.querySelector("legend")?.textContent,
        control.closest("[role=group], [role=radiogroup], [role=tablist]")?.getAttribute("aria-label"),
      ].join(" ");
    // Navigation stays, as it would on a page that forgot the workflow.
    const doomed = all("button, a, input, select, textarea, summary, label, [role=button], [role=tab], [role=switch], [onclick]")
      .filter((control) => !control.matches("nav a") && nameOf(control).match(pattern));
    // The fields under a short heading go with it, though no markup ties the two.
    for (const heading of all("h2, h3, h4, legend, label, dt, b, strong")) {
      if (heading.textContent.trim().split(/\s+/).length > 4 || !heading.textContent.match(pattern)) continue;
      doomed.push(...heading.parentElement.querySelectorAll("input, select, textarea, label"));
    }
    // The other options of a set would still offer the workflow.
    for (const option of doomed.filter((control) => control.matches("[aria-pressed]"))) {
      doomed.push(...option.parentElement.querySelectorAll(":scope > [aria-pressed]"));
    }
    for (const control of doomed) control.remove();
    return doomed.length;
  }

  // A number moves in its second digit, so that it stays plausible and is no rounding of the right one.
  function changed(value) {
    const digits = [...value.matchAll(/\d/g)];
    if (!digits.length) return "Quillon";
    const { index } = digits[digits.length > 2 ? 1 : digits.length - 1];
    return value.slice(0, index) + ((Number(value[index]) + 3) % 10) + value.slice(index + 1);
  }

  function breakValues() {
    const replacement = kind === "value removed" || kind === "value hidden" ? () => "" : changed;
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const nodes = [];
    while (walker.nextNode()) if (!walker.currentNode.parentElement.closest("script, style")) nodes.push(walker.currentNode);
    let places = 0;
    for (const node of nodes) {
      const matches = [...node.data.matchAll(pattern)];
      places += matches.length;
      if (kind !== "value hidden" || node.parentElement.closest("svg, option, textarea")) {
        if (matches.length) node.data = node.data.replace(pattern, replacement);
        continue;
      }
      for (const match of matches.reverse()) {
        const [value, cover] = [node.splitText(match.index), document.createElement("span")];
        value.splitText(match[0].length);
        const styles = ["display:none", "visibility:hidden", "opacity:0", "color:transparent", "font-size:0", "position:absolute;left:-9999px"];
        cover.style.cssText = styles[(nodes.length + places) % styles.length];
        value.replaceWith(cover);
        cover.append(value);
      }
    }
    for (const input of all("input")) {
      if (input.placeholder.match(pattern)) input.placeholder = input.placeholder.replace(pattern, replacement);
      if (!input.value.match(pattern)) continue;
      input.value = input.value.replace(pattern, replacement);
      places++;
    }
    // Where markup splits the value, it is still there to read, and no fault has been seeded.
    return kind !== "value hidden" && document.body.innerText.match(pattern) ? 0 : places;
  }

  return kind === "control removed" ? removeControls() : breakValues();
}
