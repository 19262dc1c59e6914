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

// clamped marks Z coordinates that the file says to ignore. Only #heights= overrides that.
const clamped vertical.Datum = "clamped"

// areHeights reports whether the file itself shows that the Z coordinates are a building's heights.
func (z *zValues) areHeights() bool {
	return z != nil && z.datum != clamped && (z.isSolid || z.datum != "")
}

// zReference says how to convert Z coordinates to heights.
type zReference struct {
	// datum is empty if they are to be ignored.
	datum vertical.Datum
	// standsOnGround says that a feature's lowest point is put on the ground, whatever its Z.
	standsOnGround bool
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
	solids := t.solidsReference(lowestPoints(true), ground)
	surfaces, err := t.surfacesReference(lowestPoints(false), ground)
	if err != nil {
		return err
	}

	entries := make([]entry, 0, len(t.entries))
	for _, e := range t.entries {
		reference := zReference{}
		switch {
		case !isUsed(&e):
		case e.z.datum != "" && usersDatum == "":
			reference.datum = e.z.datum
		case e.z.isSolid:
			reference = solids
		default:
			reference = surfaces
		}
		prisms, err := t.prismsOf(e, reference, ground)
		if err != nil {
			return err
		}
		entries = append(entries, prisms...)
	}
	t.entries = entries
	return nil
}

// solidsReference decides what the Z coordinates of solids count from, by comparing their floors with the ground.
func (t *Table) solidsReference(floors *heightStatistics, ground *Ground) zReference {
	switch {
	case floors == nil:
		return zReference{}
	case t.options.isAboveSea():
		return zReference{datum: t.options.Vertical.Datum}
	case math.Abs(floors.heightsM.low) < 1:
		return zReference{datum: vertical.Ground}
	}
	isOnTerrain := ground != nil && !ground.IsCoarse && math.Abs(floors.risesM.low) <= toleranceM
	if isOnTerrain && t.options.Vertical.Datum == "" {
		return zReference{datum: vertical.SeaLevel}
	}
	return zReference{datum: vertical.Ground, standsOnGround: true}
}

// surfacesReference decides whether polygons without walls lie on the ground or at roof level, and in the second case
// what their Z coordinates count from.
func (t *Table) surfacesReference(s *heightStatistics, ground *Ground) (zReference, error) {
	if s == nil || t.options.Vertical.Datum != "" {
		return zReference{datum: t.options.Vertical.Datum}, nil
	}
	if s.heightsM.low > -toleranceM && s.heightsM.high < toleranceM {
		return zReference{}, nil
	}
	if ground != nil {
		reference, isClear := t.compareSurfaces(s, ground)
		if isClear {
			return reference, nil
		}
	}
	if t.options.GuessM != 0 || t.options.LevelsColumn != "" {
		return zReference{}, nil
	}
	return zReference{}, fmt.Errorf("its polygons lie at about %.0f m, which may be their roofs or the ground: add "+
		"#heights=ground, #heights=sea-level or #heights=ellipsoid for roofs, or #guess=%d to ignore it",
		s.heightsM.median, defaultGuessM)
}

// compareSurfaces makes that decision from the terrain. isClear is false if the evidence is not enough.
func (t *Table) compareSurfaces(s *heightStatistics, ground *Ground) (reference zReference, isClear bool) {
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
		return zReference{datum: vertical.Ground}, (isOnCoast || isFarBelow) && 2*draped < len(t.entries)
	}
	mayBeEllipsoidal := s.undulationM > 2*toleranceM && s.risesM.low > s.undulationM-toleranceM
	switch {
	case math.Abs(s.risesM.median) <= toleranceM:
		return zReference{}, true
	case math.Abs(groundM) <= 1 && heightM > 0:
		return zReference{datum: vertical.Ground}, true
	case s.followGround():
		return zReference{datum: vertical.SeaLevel}, !mayBeEllipsoidal
	}
	isFarBelow := heightM > 0 && 2*heightM < groundM+min(s.undulationM, 0)
	return zReference{datum: vertical.Ground}, isFarBelow
}

// prismsOf splits a feature into one prism for each roof level. It returns the feature unchanged if it has no roofs. A
// sloping face is taken at its highest point.
func (t *Table) prismsOf(e entry, reference zReference, ground *Ground) ([]entry, error) {
	if reference.datum == "" {
		return []entry{e}, nil
	}
	floorM := t.options.metresOf(e.z.low)
	shiftM := 0.0
	if reference.standsOnGround {
		shiftM = -floorM
	}
	prism := e
	prism.Guessed = false
	prism.Heightless = false
	prism.AboveSea = reference.datum != vertical.Ground
	if e.z.isSolid || prism.AboveSea != e.AboveSea {
		prism.MinHeightM = 0
	}
	if e.z.isSolid && !e.z.isExtruded && floorM+shiftM > groundUnderM(&e, reference, ground)+toleranceM {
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
func groundUnderM(e *entry, reference zReference, ground *Ground) float64 {
	if reference.datum == vertical.Ground || ground == nil {
		return 0
	}
	_, highM := ground.rangeUnderM(&e.Footprint)
	if reference.datum == vertical.Ellipsoid {
		highM += ground.undulationAtM(&e.Footprint)
	}
	return highM
}
