package report

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"gnomon/study"
)

// CSV has a row for the date or, with a year, for each of its days. Times are on the place's clocks.
func (p *Point) CSV() []byte {
	days := []study.Day{p.Day}
	if p.Year != nil {
		days = p.Year.Days
	}
	var rows [][]string
	for _, day := range days {
		var first, last string
		var spells []string
		for _, spell := range day.Sun {
			first, last = clock(day.Sun[0][0]), clock(spell[1])
			spells = append(spells, clock(spell[0])+"-"+last)
		}
		rows = append(rows, []string{
			day.Date, fixed(day.SunHours, 3), fixed(day.PossibleHours, 3), first, last, strings.Join(spells, " "),
			fixed(day.Energy.Shaded, 3), fixed(day.Energy.Unshaded, 3),
		})
	}
	const header = "date,sun_hours,possible_hours,first_sun,last_sun,spells,energy_kwh_m2,unshaded_kwh_m2"
	return csvFile(header, rows, p.Data)
}

// CSV has a row for each point, in mean hours a day.
func (t *Table) CSV() []byte {
	var rows [][]string
	for _, p := range t.Points {
		rows = append(rows, []string{
			escapeFormula(p.Name), inFull(p.Lon), inFull(p.Lat), inFull(p.Height),
			hoursCell(p.Before, t.ThresholdHours), hoursCell(p.After, t.ThresholdHours), hoursCell(p.Lost, 0),
		})
	}
	return csvFile("name,lon,lat,height,before_hours,after_hours,lost_hours", rows, t.Data)
}

// hoursCell has three decimals, or all of them if three would round it onto or across a threshold.
func hoursCell(hours *float64, threshold float64) string {
	if hours == nil {
		return ""
	}
	shown := math.Round(*hours*1000) / 1000
	if cmp.Compare(shown, threshold) != cmp.Compare(*hours, threshold) {
		return inFull(*hours)
	}
	return fixed(shown, 3)
}

// csvFile adds a last column, with the caveats in its first row. If the file is not all ASCII, it starts with the byte
// order mark by which spreadsheets recognise UTF-8.
func csvFile(header string, rows [][]string, data Data) []byte {
	caveats := strings.Join(data.caveats("here"), " ")
	for i := range rows {
		rows[i] = append(rows[i], caveats)
		caveats = ""
	}
	file := bytes.NewBufferString(header + ",caveats\n")
	_ = csv.NewWriter(file).WriteAll(rows) // a buffer takes every write
	if bytes.ContainsFunc(file.Bytes(), func(r rune) bool { return r > 127 }) {
		return append([]byte("\uFEFF"), file.Bytes()...)
	}
	return file.Bytes()
}

// escapeFormula keeps a spreadsheet from running a name as a formula, even one that splits rows at semicolons.
func escapeFormula(name string) string {
	return formulaStart.ReplaceAllString(name, "$1'$2")
}

var formulaStart = regexp.MustCompile(`((?:^|[;\t\r\n])[ "]*)([=+\-@])`)

func fixed(value float64, decimals int) string { return strconv.FormatFloat(value, 'f', decimals, 64) }

// inFull gives as many digits as are needed to read back the same number.
func inFull(value float64) string { return fixed(value, -1) }

func clock(minutes int) string { return fmt.Sprintf("%02d:%02d", minutes/60, minutes%60) }
