package streams

import "math"

const earthRadius = 6371008.8 // m, the mean

// Apart returns the metres between two positions in degrees, along a great
// circle, by the haversine formula.
func Apart(lat1, lng1, lat2, lng2 float64) float64 {
	const radian = math.Pi / 180
	north, east := math.Sin((lat2-lat1)*radian/2), math.Sin((lng2-lng1)*radian/2)
	haversine := north*north + math.Cos(lat1*radian)*math.Cos(lat2*radian)*east*east
	return 2 * earthRadius * math.Asin(min(1, math.Sqrt(haversine)))
}
