package state

import (
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// section returns the text under a heading of a page in docs/, and the cells of its table rows.
func section(t *testing.T, page, heading string) (text string, rows [][]string) {
	t.Helper()
	file, err := os.ReadFile("../../docs/" + page)
	if err != nil {
		t.Fatal(err)
	}
	_, text, _ = strings.Cut(string(file), "# "+heading+"\n")
	text, _, _ = strings.Cut(text, "\n#")
	for line := range strings.Lines(strings.NewReplacer("`", "", ",", "", "−", "-").Replace(text)) {
		if strings.HasPrefix(line, "|") {
			rows = append(rows, each(strings.Split(line, "|")[1:], strings.TrimSpace))
		}
	}
	return strings.ReplaceAll(text, ",", ""), rows
}

func member(members []Field, name string) Field {
	return members[slices.IndexFunc(members, func(f Field) bool { return f.Name == name })]
}

// documented returns a field's name, default and values as a table has them.
func documented(f Field) []string {
	fallback := "required"
	if !f.Required {
		switch value := f.Get().(type) {
		case []any:
			fallback = "[]"
		default:
			fallback = formatValue(f.Name, value)
		}
	}
	if fallback == "" {
		fallback = `""`
	}
	if f.Name == "azimuth" {
		fallback = "null" // it reads as the degrees that null gives
	}
	values := strings.Join(f.Choices, " ")
	if f.Min < f.Max {
		values = decimal(f.Min) + " to " + decimal(f.Max)
	}
	return []string{f.Name, fallback, values}
}

func TestTheDocsGiveEachFieldsDefaultAndRange(t *testing.T) {
	fields := Schema().Members()
	fields = append(fields, member(fields, "tour").Members()...)
	_, position := section(t, "scenes.md", "Positions")
	for name, heading := range map[string]string{
		"models": "Models", "lights": "Lights", "buildings": "Buildings", "trees": "Trees", "edits": "Edits",
		"plan": "The site plan", "spot": "The spot", "points": "Marked points", "plot": "The plot",
		"study": "The period", "stops": "Stops",
	} {
		object := member(fields, name)
		text, rows := section(t, "scenes.md", heading)
		if object.MaxEntries > 0 && !strings.Contains(text, "a list of up to "+strconv.Itoa(object.MaxEntries)) {
			t.Errorf("%s does not give the limit of %d", heading, object.MaxEntries)
		}
		rows = append(rows, position...)
		for _, f := range object.Members() {
			want := documented(f)
			at := slices.IndexFunc(rows, func(row []string) bool { return row[0] == f.Name })
			if at < 0 || !slices.Equal(rows[at][:len(want)], want) {
				t.Errorf("%s has no row %q", heading, want)
			}
		}
	}
}

func TestTheDocsListEachURLParameterAndView(t *testing.T) {
	text, _ := section(t, "embed.md", "URL parameters")
	fields := Schema().Members()
	for _, f := range fields {
		if !strings.Contains(text, "`"+f.Name+"=") && !strings.Contains(text, "`"+f.Name+".") {
			t.Errorf("the parameter %s is missing", f.Name)
		}
	}
	for _, view := range member(fields, "view").Choices {
		if !strings.Contains(text, "`"+view+"`") {
			t.Errorf("the view %s is missing", view)
		}
	}
}
