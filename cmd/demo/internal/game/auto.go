package game

// AutoTurn plays the current hero's turn, with the moves that a player has.
func (g *Game) AutoTurn() {
	h := g.Hero()
	if len(g.Enemies()) == 0 {
		g.wait()
		return
	}
	_ = g.move(g.bestStand(h)) // staying put is refused as "taken", which is fine

	nearest := g.nearestEnemy(h.At).At
	crowd := 0
	for _, e := range g.Enemies() {
		if e.At.within(flareRadius, nearest) && !g.dazzled(e.At) {
			crowd++
		}
	}
	// A flare is worth a turn against a crowd, or when there is nothing to hit.
	if (crowd >= 2 || !nearest.within(h.Reach, h.At)) && g.flare(nearest) == nil {
		return
	}
	if g.attack(nearest) != nil {
		g.wait()
	}
}

// bestStand is the free cell that puts the nearest enemy just within reach.
func (g *Game) bestStand(h *Hero) Cell {
	badness := func(c Cell) int {
		off := c.squared(g.nearestEnemy(c).At) - h.Reach*h.Reach
		return max(4*off, -off)
	}
	best := h.At
	for _, c := range h.At.around(h.Stride) {
		if !g.occupied(c) && badness(c) < badness(best) {
			best = c
		}
	}
	return best
}
