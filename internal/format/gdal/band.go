package gdal

import (
	"cmp"
	"errors"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"

	"gnomon/globe"
	"gnomon/internal/raw"
	"gnomon/internal/tiling/vertical"
)

// band is a raster's heights.
type band struct {
	*raster
	// valuesPath has rows of float32. maskPath, if it is set, has rows of bytes, with 0 for no-data.
	valuesPath, maskPath string

	// A height is a value times stepM, plus offsetM.
	stepM, offsetM float64
	unitStated     bool

	// noData has the values that mean none. undeclared has those of them that were found out.
	noData, undeclared []float32
	// onlyValue is nil unless all cells are alike.
	onlyValue *float32
}

var none = float32(math.NaN())

func isNone(value float32) bool { return math.IsNaN(float64(value)) }

func (b *band) heightM(value float32) float64 { return float64(value)*b.stepM + b.offsetM }

func isOnEarth(heightM float64) bool {
	return heightM > globe.LowestGroundM && heightM < globe.HighestGroundM
}

var unitNames = []struct {
	pattern *regexp.Regexp
	unitM   float64
}{
	{regexp.MustCompile(`(?i)(us|survey).*(ft|foot|feet)|(ft|foot|feet).*(us|survey)`), vertical.USFootM},
	{regexp.MustCompile(`(?i)\bft\b|foot|feet`), vertical.FootM},
	{regexp.MustCompile(`(?i)^(mm\b|millimet)`), 0.001},
	{regexp.MustCompile(`(?i)^(cm\b|centimet)`), 0.01},
	{regexp.MustCompile(`(?i)^(dm\b|decimet)`), 0.1},
	{regexp.MustCompile(`(?i)^(km\b|kilomet)`), 1000},
	{regexp.MustCompile(`(?i)^(m\b|met[er])`), 1},
}

// ownUnitM returns the unit that the band or the CRS gives, or 0.
func (b *band) ownUnitM(isUsersCRS bool) float64 {
	if isUsersCRS && b.crs.heightUnitM != 0 {
		return b.crs.heightUnitM
	}
	for _, name := range unitNames {
		if name.pattern.MatchString(b.Bands[0].UnitType) {
			return name.unitM
		}
	}
	return b.crs.heightUnitM
}

// settleUnits takes the user's unit for the bands that give none, or for all if all give one.
func settleUnits(bands []*band, usersUnitM float64, isUsersCRS bool) error {
	allStated := !slices.ContainsFunc(bands, func(b *band) bool { return b.ownUnitM(isUsersCRS) == 0 })
	for _, b := range bands {
		unitM := cmp.Or(b.ownUnitM(isUsersCRS), usersUnitM)
		if allStated {
			unitM = cmp.Or(usersUnitM, unitM)
		}
		b.unitStated = unitM != 0
		unitM = cmp.Or(unitM, 1)
		if b.crs.isDepth {
			unitM = -unitM
		}
		scale, scaleErr := strconv.ParseFloat(cmp.Or(b.Bands[0].Scale, "1"), 64)
		offset, offsetErr := strconv.ParseFloat(cmp.Or(b.Bands[0].Offset, "0"), 64)
		if scaleErr != nil || offsetErr != nil || scale == 0 || math.IsNaN(scale+offset) || math.IsInf(scale+offset, 0) {
			return b.blame(errors.New("its band's scale or offset is not a usable number: " +
				"set them with gdal_translate -a_scale and -a_offset"))
		}
		b.stepM = scale * unitM
		b.offsetM = offset * unitM
	}
	return nil
}

// bandReader has a band's files open.
type bandReader struct {
	*band
	values, mask *os.File
}

func (b *band) open() (*bandReader, error) {
	values, err := os.Open(b.valuesPath)
	if err != nil || b.maskPath == "" {
		return &bandReader{b, values, nil}, err
	}
	mask, err := os.Open(b.maskPath)
	if err != nil {
		_ = values.Close()
	}
	return &bandReader{b, values, mask}, err
}

func (r *bandReader) close() {
	_ = r.values.Close() // they were only read
	_ = r.mask.Close()
}

// maxValue is beyond the height of anything, even in millimetres.
const maxValue = 1e8

// read fills some of a row with its values, or none.
func (r *bandReader) read(values []float32, column, row int) error {
	first := row*r.Columns + column
	if err := readAt(r.values, raw.Bytes(values), 4*first); err != nil {
		return err
	}
	for i, value := range values {
		if value > maxValue || value < -maxValue || slices.Contains(r.noData, value) {
			values[i] = none
		}
	}
	if r.mask == nil {
		return nil
	}
	mask := make([]byte, len(values))
	err := readAt(r.mask, mask, first)
	for i, valid := range mask {
		if valid == 0 {
			values[i] = none
		}
	}
	return err
}
