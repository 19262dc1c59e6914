package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// Caveats has a sentence for each thing that the data lacks, and each limit.
func (d *Data) Caveats() []string { return d.caveats("here") }

// Caveats is as those of Data, for a whole area.
func (r *Raster) Caveats() []string {
	return r.Data.caveats(fmt.Sprintf("under %.0f%% of the area", math.Ceil(100*r.CoarseShare)))
}

func (d *Data) caveats(whereCoarse string) (sentences []string) {
	if d.Elsewhere != nil {
		sentences = append(sentences, d.Elsewhere.String())
	}
	switch {
	case d.Coarse:
		sentences = append(sentences, "The ground "+whereCoarse+" is only the coarse globe, so the shade of hills is missing.")
	case d.CoarseBeyondM != nil:
		sentences = append(sentences, "From "+distance(*d.CoarseBeyondM)+" away, the sun passes over ground that is only the coarse globe, so hills there may be missing.")
	}
	if d.SurfaceModel {
		sentences = append(sentences, "The ground here is a surface model, with trees and buildings blurred into it.")
	}
	switch {
	case d.Buildings == 0:
		sentences = append(sentences, "The data has no buildings within 500 m.")
	case d.Guessed > 0:
		sentences = append(sentences, fmt.Sprintf("The heights of %d of the %d buildings within 500 m are guesses.", d.Guessed, d.Buildings))
	}
	return append(sentences, d.Limits...)
}

func distance(metres float64) string {
	switch {
	case metres >= 1000:
		return fixed(metres/1000, 1) + " km"
	case metres >= 10:
		return fixed(metres, 0) + " m"
	}
	return fixed(metres, 1) + " m"
}

func duration(hours float64) string {
	minutes := int(math.Round(60 * hours))
	return fmt.Sprintf("%d h %02d min", minutes/60, minutes%60)
}

// percent rounds down, so that a share which misses a mark is never shown to reach it.
func percent(share float64) string {
	const slack = 1e-9 // 100 · 0.29 is just under 29
	return fixed(math.Floor(100*share+slack), 0) + "%"
}

func (e Energy) String() string {
	return fmt.Sprintf("%.2f kWh/m², with %s lost to shade", e.Shaded, percent(e.Lost))
}

func (b *Blocker) String() string {
	name := map[Kind]string{Terrain: "terrain at", Building: "a building of", Drawn: "a drawn building of", Tree: "a tree of", Model: "a model of"}[b.Kind]
	name += fmt.Sprintf(" %.0f m", b.HeightM)
	if b.Guessed {
		name += " (a guess)"
	}
	if b.Name != "" {
		name += fmt.Sprintf(", %q", b.Name)
	}
	return name + ", " + distance(b.DistanceM) + " away"
}

// Text is the report for a person to read.
func (r *Report) Text() string {
	var text strings.Builder
	line := func(label, format string, values ...any) {
		fmt.Fprintf(&text, "%-11s%s\n", label, fmt.Sprintf(format, values...))
	}
	line("time", "%s in %s", r.Time.Format(time.RFC3339), r.Zone)
	line("point", "%s,%s at a height of %s m", inFull(r.Lon), inFull(r.Lat), inFull(r.Height))
	line("ground", "%.1f m in cells of %s", r.GroundM, distance(r.Data.CellM))
	line("azimuth", "%.3f°", r.Azimuth)
	line("elevation", "%.3f°, seen at %.3f°", r.Elevation, r.ApparentElevation)
	line("light", "%s\n", map[bool]string{true: "sun", false: "shade"}[r.Sunlit])

	line(r.Date, "%s of sun, in %s of daylight", duration(r.SunHours), duration(r.PossibleHours))
	spells := slices.Clone(r.Shades)
	for _, spell := range r.Spells {
		spells = append(spells, Shade{Spell: spell})
	}
	slices.SortFunc(spells, func(a, b Shade) int { return cmp.Compare(a.From.Unix(), b.From.Unix()) })
	for _, spell := range spells {
		light := "sun"
		if spell.Blocker.Kind != "" {
			light = "shade of " + spell.Blocker.String()
		}
		line("", "%s–%s  %s", spell.From.Format("15:04"), strings.Replace(spell.To.Format("15:04"), "00:00", "24:00", 1), light)
	}
	line("clear sky", "%s, on a panel at a tilt of %g° and an azimuth of %g°", r.Energy, r.Energy.Tilt, r.Energy.Azimuth)
	if r.Year != nil {
		text.WriteString("\n")
		totals := func(label string, t Totals) {
			line(label, "%6.1f of %6.1f h   %s", t.SunHours, t.PossibleHours, t.Energy)
		}
		for i, month := range r.Year.Months {
			totals(time.Month(i+1).String(), month)
		}
		totals(fmt.Sprint(r.Year.Year), r.Year.Totals)
	}
	if caveats := r.Data.Caveats(); len(caveats) > 0 {
		text.WriteString("\n" + strings.Join(caveats, "\n") + "\n")
	}
	return text.String()
}
