//! Cuts a line to the frame that shows it, so that drawing it costs no more than the pixels that it covers.

/// The least and the greatest value along each axis.
pub type Frame = [(f64, f64); 2];

/// The stretches of a line that lie inside the frame. A point that is not finite breaks the line.
pub fn clip(points: &[[f64; 2]], frame: Frame) -> Vec<Vec<[f64; 2]>> {
    if let &[only] = points {
        return Vec::from_iter(clip_segment(only, only, frame).map(|_| vec![only]));
    }
    let mut stretches: Vec<Vec<[f64; 2]>> = Vec::new();
    for [from, to] in points.windows(2).filter_map(|pair| clip_segment(pair[0], pair[1], frame)) {
        match stretches.last_mut().filter(|stretch| stretch.last() == Some(&from)) {
            Some(stretch) => stretch.push(to),
            None => stretches.push(vec![from, to]),
        }
    }
    stretches
}

fn clip_segment(from: [f64; 2], to: [f64; 2], frame: Frame) -> Option<[[f64; 2]; 2]> {
    let mut ends = Some([from, to]).filter(|ends| ends.as_flattened().iter().all(|value| value.is_finite()))?;
    for (axis, (low, high)) in frame.into_iter().enumerate() {
        let ([from, to], across) = (ends, 1 - axis);
        if from[axis].max(to[axis]) < low || from[axis].min(to[axis]) > high {
            return None;
        }
        for end in ends.iter_mut().filter(|end| !(low..=high).contains(&end[axis])) {
            end[axis] = end[axis].clamp(low, high);
            end[across] =
                from[across] + (to[across] - from[across]) * (end[axis] - from[axis]) / (to[axis] - from[axis]);
        }
    }
    Some(ends)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_cut_where_it_leaves_the_frame_and_where_it_comes_back() {
        let line = [[0.0, 0.0], [1.0, 1.0], [2.0, 5.0], [3.0, 1.0], [1e7, 1.0]];
        let expected = [vec![[0.0, 0.0], [1.0, 1.0], [1.25, 2.0]], vec![[2.75, 2.0], [3.0, 1.0], [10.0, 1.0]]];
        assert_eq!(clip(&line, [(0.0, 10.0), (0.0, 2.0)]), expected);
        assert!(clip(&[[0.0, 0.0], [1.0, f64::NAN]], [(0.0, 1.0); 2]).is_empty());
    }
}
