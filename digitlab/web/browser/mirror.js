// Copies a form's values into the page's address. Python is not told, since they came from there.

import { replaceLinkParameters } from "./link.js";

export default ({ data }) => replaceLinkParameters(data.values);
