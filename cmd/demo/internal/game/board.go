package game

import (
	"fmt"
	"strconv"
)

// The size of the board, in cells.
const (
	Width  = 13
	Height = 9
)

// Cell is a place on the board. Players write it as a letter and a digit: a1 is
// the top left.
type Cell struct{ X, Y int }

func (c Cell) String() string { return fmt.Sprintf("%c%d", 'a'+c.X, c.Y+1) }

func parseCell(word string) (Cell, bool) {
	row, err := strconv.Atoi(word[1:])
	c := Cell{int(word[0]) - 'a', row - 1}
	return c, err == nil && c.onBoard()
}

func (c Cell) onBoard() bool { return c.X >= 0 && c.X < Width && c.Y >= 0 && c.Y < Height }

// squared is the square of the distance.
func (c Cell) squared(to Cell) int { return (c.X-to.X)*(c.X-to.X) + (c.Y-to.Y)*(c.Y-to.Y) }

// within rounds outward, so that a radius of 1 includes the diagonals.
func (c Cell) within(radius int, of Cell) bool { return c.squared(of) <= radius*radius+1 }

// around lists the cells of the board within a radius, c included.
func (c Cell) around(radius int) (cells []Cell) {
	for y := c.Y - radius; y <= c.Y+radius; y++ {
		for x := c.X - radius; x <= c.X+radius; x++ {
			if other := (Cell{x, y}); other.onBoard() && other.within(radius, c) {
				cells = append(cells, other)
			}
		}
	}
	return cells
}

// toward is one step from c.
func (c Cell) toward(to Cell) Cell {
	return Cell{c.X + max(-1, min(1, to.X-c.X)), c.Y + max(-1, min(1, to.Y-c.Y))}
}
