// The limits that the server enforces, from the file that it is built with.
export { default as LIMITS } from "../../../engine/limits.json";
