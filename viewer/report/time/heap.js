// The timeline of a heap, by the rules of src/model/heap_history.c.

import { Timeline } from "quern/report/time/timeline.js";

/** @typedef {import("quern/data.js").StackTable} StackTable */

const [SUM, PEAK] = [0, 1];

export class HeapTimeline extends Timeline {
  /** @param {import("quern/data.js").Moments} moments @param {import("quern/data.js").Heap} heap @param {StackTable} table */
  constructor(moments, heap, table) {
    super(moments, table);
    this.heap = heap;
    this.unit = heap.unit;
    let [state, input] = [0, -1];
    /** By moment. */
    this.states = heap.stateStep.map((step) => (state += step));
    this.inputOfState = heap.startsInput.map((starts) => (input += starts));
  }

  /** Whether the event tells what is live, and so is no sum over time. @param {number} event */
  isLevel(event) {
    return this.heap.kind[event] !== SUM;
  }

  /** By input, or -1 where none lies in the range. @param {number} from @param {number} to */
  statesIn(from, to) {
    const { time, length, size, lacksStacks, isMarked } = this.heap;
    const highest = new Int32Array((this.inputOfState.at(-1) ?? 0) + 1).fill(-1);
    const last = highest.slice();
    this.inputOfState.forEach((input, state) => {
      if (time[state] >= to || time[state] + length[state] <= from || lacksStacks[state]) return;
      const best = highest[input];
      if (best < 0 || (size[state] - size[best] || isMarked[state] - isMarked[best]) > 0)
        highest[input] = state;
      last[input] = state;
    });
    return { highest, last };
  }

  /** @param {import("quern/chips.js").Range} range @returns {StackTable} */
  tableIn(range, table = this.table) {
    const rows = (table.positions && this.detailedRows) || this.rows;
    const from = range.from === this.from ? 0 : this.ticksOf(range.from);
    const { highest, last } = this.statesIn(from, this.ticksOf(range.to));
    const costs = super.tableIn(range, table).costs.map((sums, event) => {
      if (!this.isLevel(event)) return sums;
      const chosen = this.heap.kind[event] === PEAK ? highest : last;
      const live = new Float64Array(sums.length);
      this.states.forEach((state, i) => {
        if (state <= chosen[this.inputOfState[state]]) live[rows[i]] += this.excess[event][i];
      });
      return live;
    });
    return { ...table, costs };
  }

  /** Until the next state of its input that has another time, in nanoseconds. */
  stateDurations() {
    const { time } = this.heap;
    const tick = 1e9 / this.frequency;
    const durations = new Float64Array(time.length);
    for (let state = time.length - 1; state >= 0; state--) {
      const isLast = this.inputOfState[state + 1] !== this.inputOfState[state];
      const gap = isLast ? this.heap.length[state] : time[state + 1] - time[state];
      durations[state] = gap ? gap * tick : durations[state + 1];
    }
    return durations;
  }

  durationsOf() {
    const durations = this.stateDurations();
    return Float64Array.from(this.states, (state) => durations[state]);
  }

  /**
   * The most that is live in each bin. `weigh` tells what a moment gives to all and to the selected
   * function. A state that has only its size is of no use under a filter.
   * @param {import("quern/report/time/activity.js").Bins} bins @param {boolean} isFiltered
   * @param {(moment: number) => [all: number, own: number]} weigh
   * @returns {import("quern/report/time/activity.js").Activity}
   */
  levelsIn({ from, length, count }, isFiltered, weigh) {
    const { time, size, startsInput, isSnapshot, lacksStacks } = this.heap;
    const [all, own, inputAll, inputOwn] = [0, 0, 0, 0].map(() => new Float64Array(count));
    const durations = this.stateDurations();
    const tick = 1e9 / this.frequency;
    let [moment, live, ownLive] = [0, 0, 0];
    for (let state = 0; state <= time.length; state++) {
      if (startsInput[state] ?? 1) {
        inputAll.forEach((level, bin) => ((all[bin] += level), (own[bin] += inputOwn[bin])));
        inputAll.fill(0);
        inputOwn.fill(0);
        live = ownLive = 0;
      }
      for (; moment < this.count && this.states[moment] === state; moment++) {
        const [change, ownChange] = weigh(moment);
        live += change;
        ownLive += ownChange;
      }
      const hasOnlySize = lacksStacks[state] && !isFiltered && !this.heap.isFiltered;
      const level = hasOnlySize ? size[state] : live;
      const start = Math.min((time[state] * tick - from) / length, count - 1);
      const lasts = isSnapshot[state] ? durations[state] : this.heap.length[state] * tick;
      const end = Math.min(start + Math.max(lasts / length, 1e-6), count);
      for (let bin = Math.max(Math.floor(start), 0); bin < end; bin++)
        if (level > inputAll[bin])
          [inputAll[bin], inputOwn[bin]] = [level, hasOnlySize ? 0 : ownLive];
    }
    return { all, own };
  }
}
