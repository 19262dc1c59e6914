package footprints

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gnomon/internal/tiling/vertical"
	"gnomon/scene"
)

const (
	levelM        = 3
	defaultGuessM = 9
	// openMapTilesGuessM is what that schema writes where it knows nothing.
	openMapTilesGuessM = 5
)

// Options is what the user says of a source. The zero value reads the usual columns, in metres above the ground.
type Options struct {
	HeightColumn, LevelsColumn string
	// GuessM, unless it is 0, is the height of a building that gives neither.
	GuessM   float64
	Vertical vertical.Reference
	// NoData has more values that stand for an unknown height.
	NoData []float64

	// keepsNames is for a proposal. A city has no use for them.
	keepsNames bool
}

// isAboveSea includes heights above the ellipsoid, which the caller corrects by the geoid.
func (o *Options) isAboveSea() bool {
	return o.Vertical.Datum == vertical.SeaLevel || o.Vertical.Datum == vertical.Ellipsoid
}

// Description is what a feature's properties say of it.
type Description struct {
	// Footprint lacks only its polygons.
	scene.Footprint
	// Hidden says that it is not to be raised.
	Hidden bool
	// isBare says that its height is a number whose unit nothing states.
	isBare bool
}

// Describe reads a feature's properties. With an error, the heights are a guess.
func (o *Options) Describe(properties map[string]any) (Description, error) {
	r := o.rowOf(properties)
	d, err := o.describe(&r)
	// OpenMapTiles has its own mark for an unknown height, so its 0 is flat.
	isFlat := d.Heightless && properties["render_height"] == 0.0
	d.Hidden = d.Hidden || isFlat || !hasVolume(&d.Footprint)
	return d, err
}

func (o *Options) describe(r *row) (d Description, err error) {
	d.Part = r.isPart()
	d.HasParts = r[hasPartsField].isTrue()
	d.Hidden = r.isHidden()

	height := r[heightField]
	if height.value != nil {
		d.HeightM, d.isBare, err = o.length(height)
	}
	if err == nil && height.value != nil && d.HeightM <= 0 && !o.isAboveSea() {
		err = fmt.Errorf("%s %q is under the ground; %s", height.name, height.text(), seaHint)
	}
	isMeasured := height.value != nil && err == nil
	isDefault := d.HeightM == openMapTilesGuessM && strings.HasPrefix(keyOf(height.name), "renderhei")
	d.Guessed = !isMeasured || isDefault
	d.AboveSea = !d.Guessed && o.isAboveSea()

	var bottomErr error
	if r[minHeightField].value != nil && d.AboveSea == o.isAboveSea() {
		d.MinHeightM, _, bottomErr = o.length(r[minHeightField])
	} else if !d.AboveSea {
		d.MinHeightM = r[minLevelField].levels() * levelM
	}

	if d.Guessed {
		d.isBare = false
		levels := r[levelsField].levels()
		d.Heightless = levels == 0 && !isDefault
		if isDefault {
			d.HeightM = cmp.Or(o.GuessM, openMapTilesGuessM)
		} else {
			d.HeightM = o.guessM(levels)
		}
		if d.HeightM <= d.MinHeightM || d.Heightless {
			d.HeightM += math.Max(d.MinHeightM, 0)
		}
	}
	return d, cmp.Or(err, bottomErr, o.checkLevels(r[levelsField]))
}

func (o *Options) guessM(levels float64) float64 {
	return cmp.Or(levels*levelM, o.GuessM, defaultGuessM)
}

// checkLevels fails where a column that the user named has no count of levels.
func (o *Options) checkLevels(c cell) error {
	if o.LevelsColumn == "" || c.value == nil || c.levels() > 0 || o.isUnknown(c) {
		return nil
	}
	return fmt.Errorf("%s %q is not a number of levels", c.name, c.text())
}

func hasVolume(f *scene.Footprint) bool {
	if f.AboveSea {
		return f.MinHeightM == 0 || f.HeightM > f.MinHeightM
	}
	return f.HeightM > max(f.MinHeightM, 0)
}
