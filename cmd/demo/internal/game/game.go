// Package game is the rules of the demo's turn-based game. It knows nothing of
// terminals or flags.
package game

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gamepool/gamepool/events"
	"github.com/gamepool/gamepool/manager"
	"github.com/gamepool/gamepool/manager/savegame"
	"github.com/gamepool/gamepool/pool"
)

// TurnTime is the game time that one hero's turn takes.
const TurnTime = time.Second

// Game is one game from loading to its end. Only its methods may change it.
type Game struct {
	Manager *manager.Manager
	State   *events.GameState

	Lights   *pool.Pool[Light]
	Missiles *pool.Pool[Missile]
	Sparks   *pool.Pool[Spark]
	Scorches *pool.Pool[Scorch]

	standing
	random  *rand.Rand // draws from standing.source
	saver   *savegame.Saver
	history []*moment // one for each command that undo can take back, oldest first
}

// standing is all of a game's state that is outside its pools and State. It is tracked.
type standing struct {
	Seed   uint64
	Heroes []*Hero `pool:"owned"`
	Wave   int     // 1 to Waves
	Won    bool    // meaningful once Over
	Moved  bool    // the hero has moved in this turn

	source   rand.PCG
	current  int             // index of the hero whose turn it is
	light    pool.Ref[Light] // that hero's
	enemies  []pool.AnyRef   // oldest first; stale ones are dead
	incoming []string        // pool names of the enemies that have yet to enter
}

// News is published on the manager's bus for everything worth telling the player.
type News string

// New creates the game's pools in m. Call Warm next, and then Start or Resume.
func New(m *manager.Manager, seed uint64) (*Game, error) {
	g := &Game{
		Manager:  m,
		State:    events.NewGameState(m.Bus(), events.ShrinkOn{Phases: []events.Phase{events.LevelEnd}}),
		standing: standing{Seed: seed, Heroes: newHeroes(), source: *rand.NewPCG(seed, 0)},
		saver:    savegame.New(m),
	}
	g.random = rand.New(&g.source)
	return g, errors.Join(g.createPools(), manager.Track(m, "standing", &g.standing), manager.Track(m, "state", g.State))
}

// Warm fills the pools in steps, and reports after each.
func (g *Game) Warm(progress func(done, total int)) error {
	done, total, err := g.Manager.Warm(0)
	for step := max(1, total/16); err == nil && done < total; {
		done, total, err = g.Manager.Warm(step)
		progress(done, total)
	}
	return err
}

// Start begins the first wave and the first turn.
func (g *Game) Start() {
	g.nextWave()
	g.beginTurn()
}

// Over reports whether the game is won or lost.
func (g *Game) Over() bool { return g.State.Phase() == events.GameOver }

// Hero returns the hero whose turn it is.
func (g *Game) Hero() *Hero { return g.Heroes[g.current] }

func (g *Game) say(format string, args ...any) {
	g.Manager.Bus().Publish(News(fmt.Sprintf(format, args...)))
}

func (g *Game) beginTurn() {
	g.Moved = false
	// Without a light the Ref is zero, and the hero cannot move.
	g.light, _ = manager.Get[Light](g.Manager, lightPool)
	if light := g.light.Value(); light != nil {
		light.At, light.Radius = g.Hero().At, g.Hero().Stride
	}
}

func (g *Game) endTurn() {
	g.light.Release()
	g.flyMissiles()
	if !g.nextHero(g.current + 1) {
		g.enemiesAct()
		if !g.nextHero(0) {
			g.say("The last hero has fallen.")
			g.State.Enter(events.GameOver)
		}
	}
	g.Manager.Tick(TurnTime)
	g.State.EndTurn()
	if !g.Over() && len(g.Enemies())+len(g.incoming) == 0 {
		g.endWave()
	}
	if !g.Over() {
		g.beginTurn()
	}
}

// nextHero passes the turn to the first living hero from an index on, if any.
func (g *Game) nextHero(from int) bool {
	for i := from; i < len(g.Heroes); i++ {
		if g.Heroes[i].HP > 0 {
			g.current = i
			return true
		}
	}
	return false
}

func (g *Game) endWave() {
	g.say("Wave %d is beaten.", g.Wave)
	// Release first, because shrinking takes only idle objects. Scorch marks stay.
	g.Lights.ReleaseAll()
	g.Missiles.ReleaseAll()
	g.Sparks.ReleaseAll()
	g.State.Enter(events.LevelEnd) // publishes the Shrink

	if g.Wave == Waves {
		g.Won = true
		g.State.Enter(events.GameOver)
		return
	}
	for i, fresh := range newHeroes() {
		g.Heroes[i].At = fresh.At
		g.Heroes[i].heal(restBetweenWaves)
	}
	g.nextWave()
}
