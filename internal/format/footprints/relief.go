package footprints

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"gnomon/internal/tiling/vertical"
	"gnomon/scene"
)

// span is a range of a geometry's third coordinate, in the file's unit.
type span struct{ low, high float64 }

// noSpan holds nothing, and grows to any other.
var noSpan = span{math.Inf(1), math.Inf(-1)}

// relief is the third coordinate of a feature.
type relief struct {
	span
	// faces has the span of each of its polygons.
	faces []span
	// isSolid says that it has walls too.
	isSolid bool
	// datum is KML's altitude mode.
	datum vertical.Datum
	// isExtruded says that KML draws its walls down to the ground.
	isExtruded bool
}

// relief returns nil where the third coordinate is missing, 0, or to be ignored.
func (s *shape) relief(r *row) *relief {
	if s.span == (span{}) {
		return nil
	}
	found := &relief{span: s.span, faces: s.faces, isSolid: s.isSolid, isExtruded: r[extrudeField].isTrue()}
	switch r[altitudeModeField].text() {
	case "relativetoground", "relativetoseafloor":
		found.datum = vertical.Ground
	case "absolute":
		found.datum = vertical.SeaLevel
	case "":
		// GDAL gives every KML feature this field, and KML's default is to clamp to the ground.
		if r[tessellateField].value != nil && !s.isSolid {
			found.datum = clamped
		}
	default:
		found.datum = clamped
	}
	return found
}

// clamped marks a third coordinate that the file says to ignore. Only #heights= overrules that.
const clamped vertical.Datum = "clamped"

// isStated reports whether the file leaves no doubt that the relief is a building's.
func (r *relief) isStated() bool {
	return r != nil && r.datum != clamped && (r.isSolid || r.datum != "")
}

// reading says how to turn a third coordinate into a height.
type reading struct {
	// datum is empty where the coordinate is no height.
	datum vertical.Datum
	// standsOnGround says that a feature's lowest point is its base, whatever its value.
	standsOnGround bool
}

func (o *Options) metresOf(z float64) float64 {
	return z*cmp.Or(o.Vertical.UnitM, 1) + o.Vertical.OffsetM
}

// readReliefs takes heights from the geometry: of solids, and of other features where no column has them.
func (t *Table) readReliefs(ground *Ground) error {
	if t.options.HeightColumn != "" {
		return nil
	}
	stated := t.options.Vertical.Datum
	hasColumn := t.count(isMeasured) > 0
	isUsed := func(e *entry) bool {
		if e.relief == nil || e.relief.datum == clamped && stated == "" {
			return false
		}
		return e.relief.isSolid || e.Guessed && (e.relief.isStated() || !hasColumn)
	}
	if t.count(isUsed) == 0 {
		return nil
	}
	if t.InFeet && t.options.Vertical.UnitM == 0 {
		return errFeetCRS
	}

	lowestPoints := func(isSolid bool) *comparison {
		return compare(t.entries, ground, func(e *entry) (*scene.Footprint, float64) {
			if !isUsed(e) || e.relief.isSolid != isSolid || e.relief.datum != "" && stated == "" {
				return nil, 0
			}
			return &e.Footprint, t.options.metresOf(e.relief.low)
		})
	}
	solids := t.readSolids(lowestPoints(true), ground)
	sheets, err := t.readSheets(lowestPoints(false), ground)
	if err != nil {
		return err
	}

	entries := make([]entry, 0, len(t.entries))
	for _, e := range t.entries {
		how := reading{}
		switch {
		case !isUsed(&e):
		case e.relief.datum != "" && stated == "":
			how.datum = e.relief.datum
		case e.relief.isSolid:
			how = solids
		default:
			how = sheets
		}
		prisms, err := t.prismsOf(e, how, ground)
		if err != nil {
			return err
		}
		entries = append(entries, prisms...)
	}
	t.entries = entries
	return nil
}

// readSolids compares their floors with the ground.
func (t *Table) readSolids(floors *comparison, ground *Ground) reading {
	switch {
	case floors == nil:
		return reading{}
	case t.options.isAboveSea():
		return reading{datum: t.options.Vertical.Datum}
	case math.Abs(floors.heightsM.low()) < 1:
		return reading{datum: vertical.Ground}
	}
	isOnTerrain := ground != nil && !ground.IsCoarse && math.Abs(floors.risesM.low()) <= slackM
	if isOnTerrain && t.options.Vertical.Datum == "" {
		return reading{datum: vertical.SeaLevel}
	}
	return reading{datum: vertical.Ground, standsOnGround: true}
}

// readSheets decides whether polygons with no walls lie on the ground or at the roofs, and what those count from.
func (t *Table) readSheets(c *comparison, ground *Ground) (reading, error) {
	if c == nil || t.options.Vertical.Datum != "" {
		return reading{datum: t.options.Vertical.Datum}, nil
	}
	if c.heightsM.low() > -slackM && c.heightsM.high() < slackM {
		return reading{}, nil
	}
	if ground != nil {
		how, isClear := t.judgeSheets(c, ground)
		if isClear {
			return how, nil
		}
	}
	if t.options.GuessM != 0 || t.options.LevelsColumn != "" {
		return reading{}, nil
	}
	return reading{}, fmt.Errorf("its polygons lie at about %.0f m, which may be their roofs or the ground: add "+
		"#heights=ground, #heights=sea-level or #heights=ellipsoid for roofs, or #guess=%d to ignore it",
		c.heightsM.median(), defaultGuessM)
}

func (t *Table) judgeSheets(c *comparison, ground *Ground) (how reading, isClear bool) {
	const (
		// Less could be the ground of a coast that the coarse Earth puts at 0.
		minCoastRoofM = 6
		// The coarse Earth is never this many times too high over more than the second height.
		coarseTimes, highlandM = 10, 300
	)
	heightM := c.heightsM.median()
	groundM := c.groundsM.median()
	if ground.IsCoarse {
		// A roof's outline is level, and one that is draped over the ground is not.
		draped := t.count(func(e *entry) bool { return e.relief != nil && e.relief.faces[0].low != e.relief.faces[0].high })
		isOnCoast := groundM <= coastM && heightM >= minCoastRoofM
		isFarBelow := groundM >= highlandM && heightM > slackM && coarseTimes*heightM < groundM
		return reading{datum: vertical.Ground}, (isOnCoast || isFarBelow) && 2*draped < len(t.entries)
	}
	mayBeEllipsoidal := c.undulationM > 2*slackM && c.risesM.low() > c.undulationM-slackM
	switch {
	case math.Abs(c.risesM.median()) <= slackM:
		return reading{}, true
	case math.Abs(groundM) <= 1 && heightM > 0:
		return reading{datum: vertical.Ground}, true
	case c.followGround():
		return reading{datum: vertical.SeaLevel}, !mayBeEllipsoidal
	}
	isFarBelow := heightM > 0 && 2*heightM < groundM+min(c.undulationM, 0)
	return reading{datum: vertical.Ground}, isFarBelow
}

// prismsOf returns an entry for each level of a feature's roofs, or the feature as it is if it has none.
// A sloping face is taken at its top.
func (t *Table) prismsOf(e entry, how reading, ground *Ground) ([]entry, error) {
	if how.datum == "" {
		return []entry{e}, nil
	}
	floorM := t.options.metresOf(e.relief.low)
	shiftM := 0.0
	if how.standsOnGround {
		shiftM = -floorM
	}
	prism := e
	prism.Guessed = false
	prism.Heightless = false
	prism.AboveSea = how.datum != vertical.Ground
	if e.relief.isSolid || prism.AboveSea != e.AboveSea {
		prism.MinHeightM = 0
	}
	if e.relief.isSolid && !e.relief.isExtruded && floorM+shiftM > groundUnderM(&e, how, ground)+slackM {
		prism.MinHeightM = floorM + shiftM
	}

	roofs := map[float64][]scene.Polygon{}
	for i, face := range e.relief.faces {
		const stepM = 0.01
		roofM := math.Round((t.options.metresOf(face.high)+shiftM)/stepM) * stepM
		if !prism.AboveSea && roofM > maxHeightM || roofM > maxAltitudeM {
			return nil, fmt.Errorf("a polygon lies at %g m, which is no roof's height: check #unit= and #heights=", roofM)
		}
		isFloor := e.relief.isSolid && face.high-e.relief.low < minWallHeight
		if !isFloor && (prism.AboveSea || roofM > 0) {
			roofs[roofM] = append(roofs[roofM], e.Polygons[i])
		}
	}
	// Walls with only a floor between them are as high as a roof would be.
	if len(roofs) == 0 && e.relief.isSolid {
		roofs[t.options.metresOf(e.relief.high)+shiftM] = e.Polygons
	}
	if len(roofs) == 0 {
		return []entry{e}, nil
	}
	var prisms []entry
	for _, roofM := range slices.Sorted(maps.Keys(roofs)) {
		prism.HeightM = roofM
		prism.Polygons = roofs[roofM]
		prisms = append(prisms, prism)
	}
	return prisms, nil
}

// groundUnderM returns the highest ground under a feature, counted as its third coordinate is.
func groundUnderM(e *entry, how reading, ground *Ground) float64 {
	if how.datum == vertical.Ground || ground == nil {
		return 0
	}
	_, highM := ground.under(&e.Footprint)
	if how.datum == vertical.Ellipsoid {
		highM += ground.undulationAtM(&e.Footprint)
	}
	return highM
}
