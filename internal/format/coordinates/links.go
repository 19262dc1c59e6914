package coordinates

import (
	"strconv"
	"strings"
)

// readLink parses a geo: URI or a map site's URL. It prefers a marker's position to the centre of the view.
func readLink(link string) (pair, bool) {
	link = strings.Map(plainRune, unescaped(link))
	// These put the latitude first. Others, such as Yandex, use the same parameter names with the longitude first.
	order := eitherAxis
	for _, site := range [...]string{"geo:", "google.", "apple.", "bing.", "openstreetmap.", "osm."} {
		if strings.Contains(link, site) {
			order = latitude
		}
	}
	// after returns the text from the last occurrence of a marker up to &, # or any character of ends.
	after := func(marker, ends string) string {
		at := strings.LastIndex(link, marker)
		if at < 0 {
			return ""
		}
		value := link[at+len(marker):]
		return value[:strings.IndexAny(value+"&", ends+"&#")]
	}
	parameter := func(name string) string {
		value := after("?"+name+"=", "(") + after("&"+name+"=", "(")
		return strings.TrimPrefix(value, "loc:")
	}
	_, osmView, _ := strings.Cut(after("#map=", ""), "/")
	geo := after("geo:", ";?")
	if strings.Trim(geo, "0.,") == "" && parameter("q") != "" { // geo:0,0 is the placeholder in a search
		geo = ""
	}
	for _, text := range [...]string{
		after("!3d", "!") + "n," + after("!4d", "!?") + "e",
		after("!3d", "!") + "n," + after("!2d", "!") + "e",
		parameter("mlat") + "n," + parameter("mlon") + "e",
		parameter("q"), parameter("query"), parameter("coordinate"), parameter("destination"), parameter("daddr"),
		after("/place/", "/?"), after("/search/", "/?"),
		parameter("ll"), parameter("center"), firstTwo(parameter("cp"), "~"), firstTwo(osmView, "/"),
		firstTwo(after("/@", "/?"), ","), firstTwo(geo, ","),
		parameter("lat") + "n," + parameter("lon") + parameter("lng") + "e",
	} {
		p, ok := readPair(text)
		if p.firstAxis == eitherAxis {
			p.firstAxis = order
		}
		if ok && p.places() != nil {
			return p, true
		}
	}
	return pair{}, false
}

// firstTwo drops a zoom or a height from the end of a list.
func firstTwo(list, between string) string {
	parts := append(strings.Split(list, between), "")
	return parts[0] + ";" + parts[1]
}

func unescaped(link string) string {
	plain := make([]byte, 0, len(link))
	for i := 0; i < len(link); i++ {
		c := link[i]
		if c == '+' {
			c = ' '
		} else if c == '%' && i+2 < len(link) {
			if code, err := strconv.ParseUint(link[i+1:i+3], 16, 8); err == nil {
				c = byte(code)
				i += 2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}
