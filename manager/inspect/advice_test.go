package inspect_test

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	. "github.com/gamepool/gamepool/internal/testutil"
	"github.com/gamepool/gamepool/pool"
)

// said is a finding, as a reader of the text takes it.
type said struct {
	about string // the pool and what it did, which stays the same from play to play
	role  int
	text  string
}

func (f said) says(words string) bool { return strings.Contains(f.text, words) }

var (
	findingText = regexp.MustCompile(`(?m)^! .*`)
	topic       = regexp.MustCompile(`^! (No pool|Pool "Role(\d)" (keeps climbing|refused|stayed above|grew|was never used))`)
	anInitial   = regexp.MustCompile(`Initial of (\d+) would have done`)
)

func findingsIn(report string) []string { return findingText.FindAllString(unwrapped(report), -1) }

func read(report string) (all []said) {
	for _, text := range findingsIn(report) {
		parts := topic.FindStringSubmatch(text)
		role, _ := strconv.Atoi(parts[2])
		if strings.Contains(text, "released only afterwards") {
			parts[1] += " in the wrong order"
		}
		all = append(all, said{parts[1], role, text})
	}
	return all
}

// follow edits the script as the words say. Where they ask a question, it answers as the game's author would.
func (s *script) follow(t *rapid.T, f said) (mendedLeak bool) {
	r, says := &s.Roles[f.role], f.says
	if r.leaks() && says("Manager.Leaks") {
		r.Leaks = false
		return true
	}
	if r.leaks() && says("would have done") && !says("With a higher Max") || r.leaks() && says("raise Max") {
		t.Fatalf("a pool that leaks is told to grow: %s", f.text)
	}
	if n := anInitial.FindStringSubmatch(f.text); n != nil {
		r.Initial, _ = strconv.Atoi(n[1])
	}
	if says("raise Max and Initial") {
		r.Initial, r.Max = 250, 250
	}
	if says("an Initial of 0") {
		r.Initial = 0
	}
	if says("Release them before the shrink") && r.Ending != stays {
		r.Forgotten, s.ShrinksFirst = false, false
	}
	r.LongLived = r.LongLived || says("set Config.LongLived") && r.Ending == stays
	r.Warms = r.Warms || says("Warm before play")
	if says("use Release") {
		r.Ending = released
	}
	s.ShrinksFirst = s.ShrinksFirst && !says("Release first and shrink second")
	s.Misspells = s.Misspells && !says(`Did you mean "Role0"?`)
	return false
}

// leaks is false for a pool that recycles, because there the dropped objects end by themselves.
func (r *role) leaks() bool { return r.Leaks && r.WhenFull != pool.RecycleOldest }

func TestAdviceEndsItsFindingAndBringsNoNewOne(t *testing.T) {
	CheckModel(t, func(t *rapid.T) {
		s := drawScript(t)
		report := s.play(t)
		for before := read(report); len(before) > 0; before = read(report) {
			f := before[rapid.IntRange(0, len(before)-1).Draw(t, "which")]
			t.Logf("%+v\n%s\nfollowing: %s", s, report, f.text)
			mendedLeak := s.follow(t, f)
			shrinksMore := f.says("stayed above") || s.TrimPerTick > 0 && len(s.Roles) > 1
			report = s.play(t)
			for _, g := range read(report) {
				isNew := !slices.ContainsFunc(before, func(old said) bool { return old.about == g.about })
				switch {
				case mendedLeak && g.role == f.role && !g.says("keeps climbing"): // the leak hid what else it needs
				case isNew && g.says("grew") && s.Roles[g.role].ResizeAt > 0 && shrinksMore: // it had lived on what its earlier sizes left
				case isNew || g.about == f.about:
					t.Fatalf("after that: %s\n%s", g.text, report)
				}
			}
		}
	})
}
