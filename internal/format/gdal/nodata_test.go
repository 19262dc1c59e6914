package gdal

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gnomon/globe"
	"gnomon/internal/raw"
)

type pattern func(column, row int) float64

func level(heightM float64) pattern { return func(_, _ int) float64 { return heightM } }

func hillside(baseM, riseM float64) pattern {
	return func(column, row int) float64 { return baseM + riseM*float64(column+row) }
}

// with returns a pattern that has a value in some cells.
func (p pattern) with(value float64, in func(column, row int) bool) pattern {
	return func(column, row int) float64 {
		if in(column, row) {
			return value
		}
		return p(column, row)
	}
}

const side = 40

func middle(column, row int) bool { return column >= 15 && column < 25 && row >= 15 && row < 25 }
func seam(column, _ int) bool     { return column == 20 }
func south(_, row int) bool       { return row >= 20 }
func rim(column, row int) bool    { return min(column, row) < 4 || max(column, row) >= side-4 }

// masked returns the heights of a band of 10 m cells, after its no-data has been detected and masked.
func masked(t *testing.T, values pattern, options HeightOptions, earthM float64) ([]float32, error) {
	cells := make([]float32, side*side)
	for i := range cells {
		cells[i] = float32(values(i%side, i/side))
	}
	r := &raster{cellM: 10, areas: []globe.Area{globe.AreaOf(8, 50, 8.01, 50.01)}, crs: &crs{horizontal: &horizontalCRS{}}}
	r.vrtDataset = vrtDataset{Columns: side, Rows: side, Bands: []vrtBand{{NoDataValue: "-32768"}}}
	b := &band{raster: r, valuesPath: filepath.Join(t.TempDir(), "values")}
	if err := os.WriteFile(b.valuesPath, raw.Bytes(cells), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := resolveUnits([]*band{b}, options.UnitM, false); err != nil {
		t.Fatal(err)
	}
	earth := func(globe.Area) (float64, error) { return earthM, nil }
	if err := maskNoData(t.Context(), []*band{b}, options, earth); err != nil {
		return nil, err
	}
	g := newGrid(b)
	return readHeights(g.bands, g.bands[0].cells)
}

func checkMasked(t *testing.T, name string, heightsM []float32, err error, want func(column, row int) bool) {
	t.Helper()
	if err != nil {
		t.Errorf("%s: %v", name, err)
	}
	for i, heightM := range heightsM {
		if isNaN(heightM) != want(i%side, i/side) {
			t.Errorf("%s: cell %d, %d is %v", name, i%side, i/side, heightM)
			return
		}
	}
}

func TestUndeclaredNoDataIsMasked(t *testing.T) {
	for _, value := range []float64{
		-32768, -32767, -9999, -999, -99, -99999, 999, 9999, 32767, 65535, 20000, -15000, 1e20,
		math.MaxFloat32, -math.MaxFloat32, math.NaN(), math.Inf(1), math.Inf(-1),
	} {
		for _, where := range []func(int, int) bool{middle, seam, rim} {
			heightsM, err := masked(t, hillside(5, 0.5).with(value, where), HeightOptions{}, 5)
			checkMasked(t, "a low hillside", heightsM, err, where)
		}
	}
	both := func(column, row int) bool { return middle(column, row) || rim(column, row) }
	heightsM, err := masked(t, hillside(800, 2).with(-9999, middle).with(0, rim), HeightOptions{}, 700)
	checkMasked(t, "a hole and a collar", heightsM, err, both)
	heightsM, err = masked(t, level(1600).with(0, south), HeightOptions{}, 0)
	checkMasked(t, "zeros under ground higher than any coast", heightsM, err, south)
	heightsM, err = masked(t, level(30).with(7, middle).with(12.3, rim), HeightOptions{NoData: []float64{7, 12.3}}, 30)
	checkMasked(t, "the user's values", heightsM, err, both)
}

func TestRealExtremesAreNotMasked(t *testing.T) {
	for name, c := range map[string]struct {
		values  pattern
		earthM  float64
		options HeightOptions
	}{
		"a gorge":                  {values: level(2200).with(750, seam), earthM: 1500},
		"a polder":                 {values: level(0).with(-6, middle)},
		"the Dead Sea's shore":     {values: hillside(-420, 3).with(-430, south)},
		"an open pit":              {values: level(90).with(-290, middle), earthM: 80},
		"sea beside cliffs":        {values: level(600).with(0, south)},
		"an island of cliffs":      {values: level(200).with(0, rim)},
		"a level sea floor":        {values: level(2).with(-3000, south)},
		"a trench":                 {values: hillside(-10020, 1)},
		"a tower":                  {values: level(0).with(828, middle), earthM: 5},
		"a slope through 999 m":    {values: hillside(960, 1), earthM: 900},
		"a plain at 999 m":         {values: level(999), earthM: 900},
		"roofs above the ground":   {values: level(0).with(20, middle), earthM: 1600},
		"towers above the ground":  {level(0).with(150, middle), 120, HeightOptions{AboveGround: true}},
		"a peak through 9999 feet": {hillside(9960, 1), 2900, HeightOptions{UnitM: 0.3048}},
		"a spike that is meant":    {level(5).with(5000, middle), 5, HeightOptions{NoData: []float64{math.NaN()}}},
	} {
		heightsM, err := masked(t, c.values, c.options, c.earthM)
		checkMasked(t, name, heightsM, err, func(_, _ int) bool { return false })
	}
}

func TestAnAmbiguousValueGivesAnErrorThatNamesTheOption(t *testing.T) {
	for name, c := range map[string]struct {
		values pattern
		ask    string
	}{
		"a peak of 14,000 feet":        {hillside(9000, 64), "unit="},
		"a plateau of 14,000 feet":     {level(14000), "unit="},
		"a mesa in feet":               {level(9000).with(12000, middle), "unit="},
		"centimetres":                  {hillside(52000, 30), "unit="},
		"a spike":                      {level(5).with(5000, seam), "nodata=5000"},
		"a shaft":                      {level(120).with(-1000, middle), "nodata=-1000"},
		"a collar round the Dead Sea":  {hillside(-420, 1).with(0, rim), "nodata=0"},
		"a hole of -100 in a mountain": {hillside(1500, 1).with(-100, middle), "nodata=-100"},
	} {
		if _, err := masked(t, c.values, HeightOptions{}, 100); err == nil || !strings.Contains(err.Error(), c.ask) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
