// A graph, as shapes in the theme's colours.
import { token } from "../core/theme";
import type { GraphPicture, ShapesPicture } from "../core/types";

type Shape = ShapesPicture["shapes"][number];
type GraphNode = GraphPicture["nodes"][number];

const MARGIN = 0.5;
const RADIUS = 0.15;
const ROLE_RADIUS = 0.24;
const LEAST_ASPECT = 0.75;
const MOST_ASPECT = 1.6;
const MOST_LABELLED = 60;
const LABEL_SIZE = 0.17;
const LONGEST_LABEL = 14;

const ROLE_TOKENS = { start: "series-4", exit: "series-2", key: "series-5", door: "series-1" };

/** What the marks of a level with roles mean. */
export function marksOf(picture: GraphPicture): [name: string, colour: string][] {
  const has = (role: string) =>
    picture.nodes.some((node) => node.role === role) || (role === "door" && picture.edges.some((edge) => edge.is_door));
  return Object.entries(ROLE_TOKENS).flatMap(([role, name]) => (has(role) ? [[role, token(name)]] : []));
}

export function graphSize({ nodes }: GraphPicture) {
  const extent = (axis: "x" | "y") => nodes.reduce((most, node) => Math.max(most, node[axis]), 0) + 2 * MARGIN;
  const [wide, tall] = [extent("x"), extent("y")];
  const [width, height] = [Math.max(wide, tall * LEAST_ASPECT), Math.max(tall, wide / MOST_ASPECT)];
  return { width, height, left: MARGIN + (width - wide) / 2, top: MARGIN + (height - tall) / 2 };
}

/** A bar across the edge for a door, and an arrowhead where it goes one way. */
function edgeShapes(from: GraphNode, to: GraphNode, isDoor: boolean, isDirected: boolean): Shape[] {
  const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
  const [dx, dy] = [(to.x - from.x) / length, (to.y - from.y) / length];
  const at = (along: number, aside: number) => [from.x + dx * along - dy * aside, from.y + dy * along + dx * aside];
  const tip = length - ROLE_RADIUS;
  const shapes: Shape[] = [["line", token("muted"), from.x, from.y, to.x, to.y, 0.035]];
  if (isDirected)
    shapes.push(["polygon", token("muted"), ...at(tip, 0), ...at(tip - 0.16, 0.08), ...at(tip - 0.16, -0.08)]);
  if (isDoor) shapes.push(["line", token(ROLE_TOKENS.door), ...at(length / 2, 0.17), ...at(length / 2, -0.17), 0.11]);
  return shapes;
}

function nodeShapes({ x, y, label, role, is_unreachable }: GraphNode, isLabelled: boolean): Shape[] {
  const radius = role ? ROLE_RADIUS : RADIUS;
  const text = label.slice(0, LONGEST_LABEL);
  const shapes: Shape[] = [["circle", token(role ? ROLE_TOKENS[role] : "muted"), x, y, radius]];
  if (is_unreachable) shapes.unshift(["circle", token("map-unreachable"), x, y, radius + 0.14]);
  if (isLabelled)
    shapes.push([
      "text",
      token("text"),
      x - 0.27 * LABEL_SIZE * text.length,
      y + radius + 1.15 * LABEL_SIZE,
      LABEL_SIZE,
      text,
    ]);
  return shapes;
}

export function graphShapes(picture: GraphPicture, isLarge: boolean): ShapesPicture {
  const { width, height, left, top } = graphSize(picture);
  const nodes = picture.nodes.map((node) => ({ ...node, x: node.x + left, y: node.y + top }));
  const between = (one = -1, other = -1, draw: (from: GraphNode, to: GraphNode) => Shape[]) => {
    const [from, to] = [nodes[one], nodes[other]];
    return from && to ? draw(from, to) : [];
  };
  const shapes: Shape[] = [
    ["rectangle", token("wash"), -1, -1, width + 2, height + 2],
    ...picture.solution.flatMap((node, step) =>
      between(node, picture.solution[step + 1], (from, to) => [
        ["line", token("map-solution"), from.x, from.y, to.x, to.y, 0.2],
      ]),
    ),
    ...picture.edges.flatMap((edge) =>
      between(edge.from, edge.to, (from, to) => edgeShapes(from, to, edge.is_door ?? false, picture.is_directed)),
    ),
    ...nodes.flatMap((node) => nodeShapes(node, isLarge && nodes.length <= MOST_LABELLED)),
  ];
  return { kind: "shapes", width, height, shapes };
}
