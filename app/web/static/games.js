// What is particular to each game on the page.

import { arboretum } from "./arboretum.js";
import { baobab } from "./baobab.js";
import { live } from "./net.js";

export const currentGame = () => ({ arboretum, baobab })[live.match.game];
