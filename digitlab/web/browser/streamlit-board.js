// The board on a Streamlit page. Its data is the rows' HTML.

import { Board } from "./board.js";
import { componentOf } from "./component.js";

class StreamlitBoard extends Board {
  update({ data }) {
    if (data !== this.data) this.setRows(data);
    this.data = data;
  }
}

export default componentOf(StreamlitBoard, ".dl-board");
