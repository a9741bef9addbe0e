// What is particular to each game on the page.

import { arboretum } from "./arboretum.js";
import { baobab } from "./baobab.js";

export const gameOf = (match) => ({ arboretum, baobab })[match.game];
