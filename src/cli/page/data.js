// What `bosk view` puts in the page. src/cli/view/page.c writes it.

/**
 * @typedef {object} Caption What is known of a node. The uses of a subtree share these.
 * @property {string} type
 * @property {string} kind
 * @property {string} [name]
 * @property {string} [id]
 * @property {string} [note]
 * @property {[string, string][]} params
 */

/**
 * @typedef {object} Type
 * @property {string} type The type's name.
 * @property {string} [about]
 * @property {string} [builtIn] The type's kind, unless the type is one of the game's.
 */

/**
 * @typedef {object} Line A line of a trace, without its frame: see docs/tracing.md. The tool has
 *     checked every node index against its tree. Which fields are there depends on `event`.
 * @property {string} event
 * @property {number} [tree]
 * @property {number} [node]
 * @property {number} [blueprint]
 * @property {number} [board]
 * @property {number} [index]
 * @property {number} [loop]
 * @property {number} [by]
 * @property {number} [by_tree]
 * @property {number} [origin]
 * @property {number} [child]
 * @property {number} [scope]
 * @property {number} [time]
 * @property {number[]} [to]
 * @property {number[]} [open]
 * @property {number[]} [suspended]
 * @property {number[]} [asleep]
 * @property {number[]} [runs]
 * @property {number[]} [calls]
 * @property {number[] | number} [seconds]
 * @property {{ type: string, name?: string, id?: string, parent?: number }[]} [nodes]
 * @property {string} [name]
 * @property {string} [type]
 * @property {string} [hook]
 * @property {string} [result]
 * @property {string} [status]
 * @property {string} [state]
 * @property {string} [reason]
 * @property {string} [cause]
 * @property {string} [why]
 * @property {string} [on]
 * @property {string} [key]
 * @property {string} [signal]
 * @property {string} [text]
 * @property {unknown} [value]
 * @property {boolean} [initial]
 * @property {unknown} [rows] The tool has not checked these.
 * @property {unknown} [choice]
 */

/**
 * @typedef {object} Trace A position in `order` is called a moment.
 * @property {Line[]} lines Each different line, once.
 * @property {Uint32Array} order The whole trace, as indices of `lines`. It is made from `runs`.
 * @property {number[]} runs The packed order, where -N stands for the next N indices.
 * @property {number[]} frames The frames' numbers, rising.
 * @property {number[]} starts The first moment of each frame.
 * @property {number[]} agents The traced trees that run the file's tree.
 * @property {number[]} alike The blueprints that are just as the file has it.
 */

/**
 * @typedef {object} Data
 * @property {string} file
 * @property {string} source The file of the trace or the scenario.
 * @property {string} notice
 * @property {Type[]} types
 * @property {Caption[]} captions
 * @property {number[]} nodes Depth first, as indices of `captions`.
 * @property {number[]} parents The root's is -1.
 * @property {Trace} [trace]
 */

/** @param {number[]} runs */
function unpack(runs) {
  const order = new Uint32Array(runs.reduce((length, run) => length + Math.max(-run, 1), 0));
  let moment = 0;
  for (const run of runs) {
    if (run >= 0) order[moment++] = run;
    for (let left = -run; left > 0; left--, moment++) order[moment] = order[moment - 1] + 1;
  }
  return order;
}

export function readData() {
  /** @type {Data} */
  const data = JSON.parse(document.getElementById("data")?.textContent ?? "");
  if (data.trace) data.trace.order = unpack(data.trace.runs);
  return data;
}
