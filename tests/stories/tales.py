"""One experience, in the parts in which she told it, and another."""

BOAT = "我二十岁那年在渡口撑船，有一回起了大雾，船撞上了桥墩，我吓得腿都软了。"
BOAT_GOES_ON = "上回说撞桥墩那事，是我师傅老葛跳下水把船推开的，他在河里泡了半个钟头。"
BOAT_ENDS = "那条船后来修好了，我又撑了三年，心里一直很感激老葛。"
FAIR = "我八岁那年跟我爷爷去赶集，走丢了，在卖糖人的摊子前头站了一下午。"
