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

// zRange is a range of Z coordinates, in the file's unit.
type zRange struct{ low, high float64 }

// emptyRange contains nothing until it is extended.
var emptyRange = zRange{math.Inf(1), math.Inf(-1)}

func (r *zRange) extend(other zRange) { *r = zRange{min(r.low, other.low), max(r.high, other.high)} }

// zValues describes a feature's Z coordinates. Its own range includes the walls.
type zValues struct {
	zRange
	// faces has the range of each polygon that is not a wall.
	faces []zRange
	// isSolid says that the feature has walls.
	isSolid bool
	// datum comes from KML's altitude mode.
	datum vertical.Datum
	// isExtruded says that KML extrudes it down to the ground.
	isExtruded bool
}

// withAltitudeMode returns a copy with KML's settings from a feature's properties, or nil if every Z is 0 or missing.
func (z *zValues) withAltitudeMode(r *row) *zValues {
	if z.zRange == (zRange{}) {
		return nil
	}
	found := new(*z)
	found.isExtruded = r[extrudeField].isTrue()
	switch r[altitudeModeField].text() {
	case "relativetoground", "relativetoseafloor":
		found.datum = vertical.Ground
	case "absolute":
		found.datum = vertical.SeaLevel
	case "":
		// GDAL gives every KML feature this field, and KML's default is to clamp to the ground.
		if r[tessellateField].value != nil && !z.isSolid {
			found.datum = clamped
		}
	default:
		found.datum = clamped
	}
	return found
}

// Z coordinates have two more datums than heights do. With an empty datum, they are not used.
const (
	// clamped marks Z coordinates that the file says to ignore. Only #heights= overrides that.
	clamped vertical.Datum = "clamped"
	// ownFloor puts a feature's lowest point on the ground, whatever its Z.
	ownFloor vertical.Datum = "own floor"
)

// areHeights reports whether the file itself shows that the Z coordinates are a building's heights.
func (z *zValues) areHeights() bool {
	return z != nil && z.datum != clamped && (z.isSolid || z.datum != "")
}

func (o *Options) metresOf(z float64) float64 {
	return z*cmp.Or(o.Vertical.UnitM, 1) + o.Vertical.OffsetM
}

// heightsFromZ takes heights from Z coordinates: always for solids, and for other features if no column gives them.
func (t *Table) heightsFromZ(ground *Ground) error {
	if t.options.HeightColumn != "" {
		return nil
	}
	usersDatum := t.options.Vertical.Datum
	hasColumn := t.count(isMeasured) > 0
	isUsed := func(e *entry) bool {
		if e.z == nil || e.z.datum == clamped && usersDatum == "" {
			return false
		}
		return e.z.isSolid || e.Guessed && (e.z.areHeights() || !hasColumn)
	}
	if t.count(isUsed) == 0 {
		return nil
	}
	if t.InFeet && t.options.Vertical.UnitM == 0 {
		return errFeetCRS
	}

	lowestPoints := func(isSolid bool) *heightStatistics {
		return sampleHeights(t.entries, ground, func(e *entry) (*scene.Footprint, float64) {
			if !isUsed(e) || e.z.isSolid != isSolid || e.z.datum != "" && usersDatum == "" {
				return nil, 0
			}
			return &e.Footprint, t.options.metresOf(e.z.low)
		})
	}
	solids := t.solidsDatum(lowestPoints(true), ground)
	surfaces, err := t.surfacesDatum(lowestPoints(false), ground)
	if err != nil {
		return err
	}

	entries := make([]entry, 0, len(t.entries))
	for _, e := range t.entries {
		var datum vertical.Datum
		switch {
		case !isUsed(&e):
		case e.z.datum != "" && usersDatum == "":
			datum = e.z.datum
		case e.z.isSolid:
			datum = solids
		default:
			datum = surfaces
		}
		prisms, err := t.prismsOf(e, datum, ground)
		if err != nil {
			return err
		}
		entries = append(entries, prisms...)
	}
	t.entries = entries
	return nil
}

// solidsDatum decides what the Z coordinates of solids count from, by comparing their floors with the ground.
func (t *Table) solidsDatum(floors *heightStatistics, ground *Ground) vertical.Datum {
	switch {
	case floors == nil:
		return ""
	case t.options.isAboveSea():
		return t.options.Vertical.Datum
	case math.Abs(floors.heightsM.low) < 1:
		return vertical.Ground
	}
	isOnTerrain := ground != nil && !ground.IsCoarse && math.Abs(floors.risesM.low) <= toleranceM
	if isOnTerrain && t.options.Vertical.Datum == "" {
		return vertical.SeaLevel
	}
	return ownFloor
}

// surfacesDatum decides whether polygons without walls lie on the ground or at roof level, and in the second case
// what their Z coordinates count from.
func (t *Table) surfacesDatum(s *heightStatistics, ground *Ground) (vertical.Datum, error) {
	if s == nil || t.options.Vertical.Datum != "" {
		return t.options.Vertical.Datum, nil
	}
	if s.heightsM.low > -toleranceM && s.heightsM.high < toleranceM {
		return "", nil
	}
	if ground != nil {
		datum, isClear := t.compareSurfaces(s, ground)
		if isClear {
			return datum, nil
		}
	}
	if t.options.GuessM != 0 || t.options.LevelsColumn != "" {
		return "", nil
	}
	return "", fmt.Errorf("its polygons lie at about %.0f m, which may be their roofs or the ground: add "+
		"#heights=ground, #heights=sea-level or #heights=ellipsoid for roofs, or #guess=%d to ignore it",
		s.heightsM.median, defaultGuessM)
}

// compareSurfaces makes that decision from the terrain. isClear is false if the evidence is not enough.
func (t *Table) compareSurfaces(s *heightStatistics, ground *Ground) (datum vertical.Datum, isClear bool) {
	const (
		// A lower Z could be the real ground of a coast, which the coarse global terrain puts at 0.
		minCoastRoofM = 6
		// Above highlandM, the coarse global terrain is never this many times too high.
		coarseTimes = 10
		highlandM   = 300
	)
	heightM := s.heightsM.median
	groundM := s.groundsM.median
	if ground.IsCoarse {
		// A roof's outline is level, and a footprint draped over the terrain is not.
		draped := t.count(func(e *entry) bool { return e.z != nil && e.z.faces[0].low != e.z.faces[0].high })
		isOnCoast := groundM <= coastM && heightM >= minCoastRoofM
		isFarBelow := groundM >= highlandM && heightM > toleranceM && coarseTimes*heightM < groundM
		return vertical.Ground, (isOnCoast || isFarBelow) && 2*draped < len(t.entries)
	}
	mayBeEllipsoidal := s.undulationM > 2*toleranceM && s.risesM.low > s.undulationM-toleranceM
	switch {
	case math.Abs(s.risesM.median) <= toleranceM:
		return "", true
	case math.Abs(groundM) <= 1 && heightM > 0:
		return vertical.Ground, true
	case s.followGround():
		return vertical.SeaLevel, !mayBeEllipsoidal
	}
	isFarBelow := heightM > 0 && 2*heightM < groundM+min(s.undulationM, 0)
	return vertical.Ground, isFarBelow
}

// prismsOf splits a feature into one prism for each roof level. It returns the feature unchanged if it has no roofs. A
// sloping face is taken at its highest point.
func (t *Table) prismsOf(e entry, datum vertical.Datum, ground *Ground) ([]entry, error) {
	if datum == "" {
		return []entry{e}, nil
	}
	floorM := t.options.metresOf(e.z.low)
	shiftM := 0.0
	if datum == ownFloor {
		datum = vertical.Ground
		shiftM = -floorM
	}
	prism := e
	prism.Guessed = false
	prism.Heightless = false
	prism.AboveSea = datum != vertical.Ground
	if e.z.isSolid || prism.AboveSea != e.AboveSea {
		prism.MinHeightM = 0
	}
	if e.z.isSolid && !e.z.isExtruded && floorM+shiftM > groundUnderM(&e, datum, ground)+toleranceM {
		prism.MinHeightM = floorM + shiftM
	}

	roofs := map[float64][]scene.Polygon{}
	for i, face := range e.z.faces {
		const stepM = 0.01
		roofM := math.Round((t.options.metresOf(face.high)+shiftM)/stepM) * stepM
		if !prism.AboveSea && roofM > maxHeightM || roofM > maxAltitudeM {
			return nil, fmt.Errorf("a polygon lies at %g m, which is no roof's height: "+
				"check #unit= and #heights=", roofM)
		}
		isFloor := e.z.isSolid && face.high-e.z.low < minWallHeight
		if !isFloor && (prism.AboveSea || roofM > 0) {
			roofs[roofM] = append(roofs[roofM], e.Polygons[i])
		}
	}
	// A solid with walls and a floor but no roof is as high as its walls.
	if len(roofs) == 0 && e.z.isSolid {
		roofs[t.options.metresOf(e.z.high)+shiftM] = e.Polygons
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

// groundUnderM returns the highest ground under a feature, in the datum of its Z coordinates.
func groundUnderM(e *entry, datum vertical.Datum, ground *Ground) float64 {
	if datum == vertical.Ground || ground == nil {
		return 0
	}
	_, highM := ground.rangeUnderM(&e.Footprint)
	if datum == vertical.Ellipsoid {
		highM += ground.undulationAtM(&e.Footprint)
	}
	return highM
}
