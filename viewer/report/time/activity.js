// How much cost each small piece of time has, and how much of it is the selected function's.

/** @typedef {import("quern/report/model.js").ReportModel} ReportModel */
/** @typedef {import("quern/report/time/timeline.js").Timeline} Timeline */
/** From `from` on, `count` pieces that each last `length`. @typedef {{from: number, length: number, count: number}} Bins */
/** By bin. @typedef {{all: Float64Array, own: Float64Array}} Activity */

/** The stacks of the moments, as the filters leave them unless they are lone functions. @param {ReportModel} model @param {Timeline} timeline */
export function shapeOfMoments(model, timeline) {
  return model.soleSums
    ? model.wholeShapeOf(timeline.table)
    : model.shapeOf(timeline.table, "moments");
}

/** @param {ReportModel} model @param {Timeline} timeline */
export const durationsOf = (model, timeline) =>
  model.keep("durations", [model.eventIndex], () =>
    timeline.durationsOf(model.eventIndex, model.event),
  );

/** By node, whether it or a caller passes. @param {import("quern/stack_tree.js").Shape} shape @param {(id: number) => boolean} passes */
export function nodesUnder({ count, parent, id }, passes) {
  const isUnder = new Uint8Array(count);
  for (let node = 1; node < count; node++)
    isUnder[node] = isUnder[parent[node]] || Number(passes(id[node]));
  return isUnder;
}

/**
 * A moment's cost is spread over the time for which it is drawn.
 * @param {ReportModel} model @param {Timeline} timeline @param {Bins} bins
 * @param {number} tracks @param {(thread: number) => number} trackOf Negative for none.
 * @returns {Activity[]}
 */
export function activityOf(model, timeline, { from, length, count }, tracks, trackOf) {
  const { eventIndex, selected, soleSums } = model;
  const shape = shapeOfMoments(model, timeline);
  const hasSelected = nodesUnder(shape, (id) => id === selected);
  if (model.heap?.isLevel(eventIndex))
    return [
      model.heap.levelsIn({ from, length, count }, model.filters.length > 0, (moment) => {
        const node = shape.nodeOfRow[timeline.rows[moment]];
        const change = node && timeline.costOf(moment, eventIndex);
        return [change, hasSelected[node] && change];
      }),
    ];
  const durations = durationsOf(model, timeline);
  const activities = Array.from({ length: tracks }, () => ({
    all: new Float64Array(count),
    own: new Float64Array(count),
  }));
  for (let i = 0; i < timeline.count; i++) {
    const node = shape.nodeOfRow[timeline.rows[i]];
    const cost = timeline.costOf(i, eventIndex);
    const ownCost = hasSelected[node] && (soleSums?.inclusiveOf(i, eventIndex) ?? cost);
    const track = node && (cost || ownCost) ? trackOf(timeline.threadOf(i)) : -1;
    if (track < 0) continue;
    const { all, own } = activities[track];
    const start = (timeline.timeOf(i) - from) / length;
    const width = Math.max(durations[i] / length, 1e-6);
    for (let bin = Math.max(Math.floor(start), 0); bin < Math.min(start + width, count); bin++) {
      const share = (Math.min(start + width, bin + 1) - Math.max(start, bin)) / width;
      all[bin] += share * cost;
      own[bin] += share * ownCost;
    }
  }
  return activities;
}
