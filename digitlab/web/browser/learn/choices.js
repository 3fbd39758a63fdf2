// A form of selects whose values are kept in the address, so that a set-up is a link, and for the tab.

import { linkParameter, setLinkParameters } from "../link.js";
import { recall, store } from "../storage.js";

// A link leaves out the defaults, so one that names any value stands for them all.
export const isSetByLink = (root) =>
  [...root.querySelectorAll("form select")].some(({ name }) => linkParameter(name) !== null);

export class Choices {
  refused = []; // what the address asked for, and the form does not offer

  constructor(form, isLinked, onChange) {
    this.selects = [...form.querySelectorAll("select")];
    for (const select of this.selects) {
      const offered = Array.from(select.options, (option) => option.value);
      const linked = linkParameter(select.name);
      if (linked !== null && !offered.includes(linked)) this.refused.push(`${select.name}=${linked}`);
      const wanted = isLinked ? linked : recall(`learn-${select.name}`);
      if (offered.includes(wanted)) select.value = wanted;
    }
    form.onchange = () => {
      this.remember();
      onChange();
    };
    this.remember();
  }

  get values() {
    const parsed = (text) => (Number.isNaN(Number(text)) ? text : Number(text));
    return Object.fromEntries(this.selects.map(({ name, value }) => [name, parsed(value)]));
  }

  remember() {
    const changes = {};
    for (const { name, value, selectedOptions } of this.selects) {
      store(`learn-${name}`, value);
      const inLink = selectedOptions[0].defaultSelected ? null : value;
      if (linkParameter(name) !== inLink) changes[name] = inLink;
    }
    if (Object.keys(changes).length) setLinkParameters(changes);
  }
}
