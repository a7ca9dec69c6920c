module outside

go 1.24.0

require github.com/gamepool/gamepool v0.0.0

require github.com/google/uuid v1.6.0 // indirect

replace github.com/gamepool/gamepool => ../../
