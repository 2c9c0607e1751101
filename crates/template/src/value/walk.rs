//! Copies and compares whole values, within a budget.

use super::{Data, Entry, List, Value};
use crate::limits::BYTES_PER_STEP;
use crate::{Budget, Limit};

impl Value {
    /// A copy that shares no map with the original.
    pub fn deep_copy(&self, budget: &mut Budget) -> Result<Self, Limit> {
        self.copy_at(0, budget)
    }

    fn copy_at(&self, depth: usize, budget: &mut Budget) -> Result<Self, Limit> {
        budget.visit(depth)?;
        let data = match &self.data {
            Data::List(list) if list.items().iter().any(Self::is_collection) => {
                let items = list.items().iter().map(|item| item.copy_at(depth + 1, budget));
                Data::List(List::new(list.go_type(), items.collect::<Result<_, _>>()?))
            }
            Data::List(list) => {
                budget.spend(list.items().len())?;
                self.data.clone()
            }
            Data::Map(map) => {
                let copy = map.shallow_copy();
                let entries = map.entries();
                if entries.iter().any(|entry| entry.value.is_collection()) {
                    let mut copied = Vec::with_capacity(entries.len());
                    for entry in entries.iter() {
                        copied.push(Entry::new(entry.key.clone(), entry.value.copy_at(depth + 1, budget)?));
                    }
                    copy.replace_entries(copied);
                } else {
                    budget.spend(entries.len())?;
                }
                Data::Map(copy)
            }
            scalar => scalar.clone(),
        };
        Ok(Self::new(data, self.origin))
    }

    /// Go's `reflect.DeepEqual`, for which values of different types always differ.
    pub fn deep_equals(&self, other: &Self, budget: &mut Budget) -> Result<bool, Limit> {
        self.equals_at(other, 0, budget)
    }

    fn equals_at(&self, other: &Self, depth: usize, budget: &mut Budget) -> Result<bool, Limit> {
        budget.visit(depth)?;
        if self.type_name() != other.type_name() {
            return Ok(false);
        }
        Ok(match (&self.data, &other.data) {
            (Data::Nil, Data::Nil) => true,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Int(a, _), Data::Int(b, _)) => a == b,
            (Data::Float(a), Data::Float(b)) => a == b,
            (Data::Complex(a, a_imaginary), Data::Complex(b, b_imaginary)) => a == b && a_imaginary == b_imaginary,
            (Data::Str(a), Data::Str(b)) | (Data::Bytes(a), Data::Bytes(b)) => {
                budget.spend(a.len().min(b.len()) / BYTES_PER_STEP)?;
                a == b
            }
            (Data::List(a), Data::List(b)) if a.is_nil() == b.is_nil() && a.items().len() == b.items().len() => {
                for (a, b) in a.items().iter().zip(b.items()) {
                    if !a.equals_at(b, depth + 1, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Data::Map(a), Data::Map(b)) if a.is_same(b) => true,
            (Data::Map(a), Data::Map(b)) if a.is_nil() == b.is_nil() && a.len() == b.len() => {
                for (a, b) in a.entries().iter().zip(b.entries().iter()) {
                    if a.key != b.key || !a.value.equals_at(&b.value, depth + 1, budget)? {
                        return Ok(false);
                    }
                }
                true
            }
            _ => false,
        })
    }
}
