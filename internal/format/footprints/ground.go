package footprints

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gnomon/scene"
)

// Ground is the terrain that a file's heights are compared with.
type Ground struct {
	// HeightM is above sea level, and UndulationM is sea level above the ellipsoid.
	HeightM, UndulationM func(lon, lat float64) float64
	// IsCoarse says that there is only the coarse Earth, which inland may be hundreds of metres off.
	IsCoarse bool
}

const (
	// minTown is how many buildings it takes for what they have in common to be no coincidence.
	minTown = 8
	// maxSampled buildings speak for a file.
	maxSampled = 200
	// slackM is how far two surveys of the same ground may differ, and less than any building's height.
	slackM = 2.5
	// Where the coarse Earth is lower than this, it is near enough to the ground.
	coastM = 5
)

// under returns the lowest and the highest ground under a footprint's corners.
func (g *Ground) under(f *scene.Footprint) (lowM, highM float64) {
	lowM, highM = math.Inf(1), math.Inf(-1)
	for _, polygon := range f.Polygons {
		for _, corner := range polygon[0] {
			heightM := g.HeightM(corner[0], corner[1])
			lowM = min(lowM, heightM)
			highM = max(highM, heightM)
		}
	}
	return lowM, highM
}

func (g *Ground) undulationAtM(f *scene.Footprint) float64 {
	corner := f.Polygons[0][0][0]
	return g.UndulationM(corner[0], corner[1])
}

func (g *Ground) toSeaLevel(f *scene.Footprint) {
	undulationM := g.undulationAtM(f)
	f.HeightM -= undulationM
	if f.MinHeightM != 0 {
		f.MinHeightM -= undulationM
	}
}

// comparison has some buildings' heights, the ground under them, and the first less the second, each sorted.
type comparison struct {
	heightsM, groundsM, risesM sorted
	undulationM                float64
}

type sorted []float64

func (s sorted) at(share float64) float64 { return s[int(share*float64(len(s)))] }

func (s sorted) low() float64 { return s.at(0.1) }

func (s sorted) median() float64 { return s.at(0.5) }

func (s sorted) high() float64 { return s.at(0.9) }

// compare samples the items for which heightOf returns a footprint, and returns nil if there are none.
// Ground that is not known is taken to be at 0.
func compare[T any](items []T, ground *Ground, heightOf func(*T) (*scene.Footprint, float64)) *comparison {
	var chosen []int
	for i := range items {
		if footprint, _ := heightOf(&items[i]); footprint != nil {
			chosen = append(chosen, i)
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	c := &comparison{}
	for i := 0; i < len(chosen); i += 1 + len(chosen)/maxSampled {
		footprint, heightM := heightOf(&items[chosen[i]])
		groundM := 0.0
		if ground != nil {
			groundM, _ = ground.under(footprint)
			c.undulationM = ground.undulationAtM(footprint)
		}
		c.heightsM = append(c.heightsM, heightM)
		c.groundsM = append(c.groundsM, groundM)
		c.risesM = append(c.risesM, heightM-groundM)
	}
	slices.Sort(c.heightsM)
	slices.Sort(c.groundsM)
	slices.Sort(c.risesM)
	return c
}

// followGround reports whether the heights are far likelier to be roofs above the sea than towers: hardly any is
// less than the ground's, and what is left over is a usual building. A town needs less proof than one building.
func (c *comparison) followGround() bool {
	const (
		// No building on ground this high is taller than the ground is high.
		highlandM = 400
		// The ground must be at least this high, and this many times the rise.
		minGroundM, minTimes         = 40, 3
		minTownGroundM, minTownTimes = 25, 1.5
	)
	groundM := c.groundsM.median()
	riseM := c.risesM.median()
	if c.risesM.low() < -slackM {
		return false
	}
	if groundM >= highlandM || groundM >= max(minGroundM, minTimes*riseM) {
		return true
	}
	// On a slope, roofs above the sea climb with the ground.
	spreadM := c.heightsM.high() - c.heightsM.low()
	climbs := spreadM > 4*slackM && c.risesM.high()-c.risesM.low() < spreadM/2
	return len(c.heightsM) >= minTown && (climbs || groundM >= max(minTownGroundM, minTownTimes*riseM))
}

// areTooTall reports whether the heights are no buildings' even where the ground is known only roughly.
func (c *comparison) areTooTall(ground *Ground) bool {
	const (
		// No town's lowest buildings are this tall.
		skyscraperM = 350
		towerM      = 100
	)
	isTown := len(c.heightsM) >= minTown
	if isTown && c.heightsM.low() >= skyscraperM {
		return true
	}
	groundM := c.groundsM.median()
	isNearGround := math.Abs(c.risesM.median()) < groundM/2
	isCoarse := ground != nil && ground.IsCoarse
	return isNearGround && (c.heightsM.low() >= skyscraperM || isCoarse && isTown && c.heightsM.low() >= towerM)
}

// checkAboveGround fails if heights that are taken to count from the ground seem to count from the sea.
func (t *Table) checkAboveGround(ground *Ground) error {
	if t.options.Vertical.Datum != "" {
		return nil
	}
	c := compare(t.entries, ground, func(e *entry) (*scene.Footprint, float64) {
		if e.Guessed {
			return nil, 0
		}
		return &e.Footprint, e.HeightM
	})
	if c == nil {
		return nil
	}
	// The coarse Earth is too rough for one lowland building to be judged by it.
	isJudged := ground != nil && (!ground.IsCoarse || len(c.heightsM) >= minTown)
	if isJudged && c.followGround() || c.areTooTall(ground) || t.followGroundColumn() {
		return fmt.Errorf("its heights, about %.0f m, look like roofs above the sea: add #heights=sea-level, "+
			"#heights=ellipsoid or #heights=ground", c.heightsM.median())
	}
	return nil
}

// followGroundColumn reports whether nearly every height is a little more than the file's own height of the ground.
func (t *Table) followGroundColumn() bool {
	const minGroundM = 10
	following := t.count(func(e *entry) bool {
		return !e.Guessed && e.groundM >= minGroundM && e.HeightM > e.groundM && e.HeightM < 2*e.groundM
	})
	return 10*following > 8*t.count(isMeasured)
}

var errNoTerrain = errors.New("its heights count from the sea, and the ground under it is not known well enough: " +
	"give --terrain or --online, or add #heights=ground if they count from that")

// checkAboveSea fails unless the ground makes buildings of the roofs that count from the sea.
func checkAboveSea(list []scene.Footprint, ground *Ground) error {
	c := compare(list, ground, func(f *scene.Footprint) (*scene.Footprint, float64) {
		if !f.AboveSea {
			return nil, 0
		}
		return f, f.HeightM
	})
	switch {
	case c == nil:
		return nil
	case ground == nil || ground.IsCoarse && c.groundsM.median() > coastM:
		return errNoTerrain
	case c.risesM.median() < -slackM:
		return fmt.Errorf("its roofs, about %.0f m above the sea, lie under ground of %.0f m: check #heights= and #offset=",
			c.heightsM.median(), c.groundsM.median())
	case c.risesM.median() > tallestBuildingM:
		return fmt.Errorf("its roofs lie about %.0f m above the ground: check #unit= and --terrain", c.risesM.median())
	}
	return nil
}

const tallestBuildingM = 850
