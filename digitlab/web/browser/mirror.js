// Copies a form's values into the page's address. Python is not told, since they came from there.

import { linkParameter, replaceLinkParameters } from "./link.js";

export default ({ data }) => {
  const isStillThere =
    location.pathname.endsWith(`/${data.page}`) && linkParameter("view") === (data.address.view ?? null);
  if (isStillThere) replaceLinkParameters(data.values);
};
