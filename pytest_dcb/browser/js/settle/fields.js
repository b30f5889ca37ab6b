// Makes native date, time and number fields follow the tab's locale, as they follow a real browser's.
// Chromium has one locale a process for them, unless a field has a `lang`: see the flag in profile.py.

const LOCALE = navigator.language;

function localiseFields() {
  for (const field of allMatching("input:is([type=date], [type=time], [type=datetime-local], [type=month], [type=week], [type=number])")) {
    if (field.lang === LOCALE) continue;
    field.lang = LOCALE;
    // A field reads its locale when it is built.
    const type = field.getAttribute("type");
    for (const next of ["text", type]) field.setAttribute("type", next);
  }
}
