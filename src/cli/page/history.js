// Something that changes over a trace. Any moment is looked up directly, so seeking replays nothing.

/**
 * The position of the last number that is at most `limit`, or -1.
 * @param {number[]} rising
 * @param {number} limit
 */
export function lastUpTo(rising, limit) {
  let low = 0;
  for (let high = rising.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (rising[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The nearest number before or after one, if there is any.
 * @param {number[]} rising
 * @param {number} from
 * @param {number} way -1 or 1.
 * @returns {number | undefined}
 */
export function neighbour(rising, from, way) {
  return rising[way < 0 ? lastUpTo(rising, from - 1) : lastUpTo(rising, from) + 1];
}

/** @template T */
export class Changes {
  /** @type {number[]} */
  moments = [];
  /** @type {T[]} */
  values = [];

  /**
   * @param {number} moment No earlier than the last.
   * @param {T} value
   */
  add(moment, value) {
    this.moments.push(moment);
    this.values.push(value);
  }

  /**
   * @param {number} moment
   * @returns {T | undefined}
   */
  at(moment) {
    return this.values[lastUpTo(this.moments, moment)];
  }

  /**
   * When it had last changed by then, or -1.
   * @param {number} moment
   */
  since(moment) {
    return this.moments[lastUpTo(this.moments, moment)] ?? -1;
  }
}
